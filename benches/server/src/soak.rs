//! Many connections ask and edit at once, and every reply is then held to the version that it names.
//!
//! The reply to an edit gives its place in the order. So the edits can be made again, one by one, on
//! a world in this process, and each question asked of the version that the server claimed.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::SocketAddr;
use std::thread;

use serde_json::Value;
use wayfold_protocol::{Allowance, Call, State};
use wayfold_query::core::Random;

use crate::client::Client;
use crate::{Failure, yard};

/// How many connections there are.
pub const CONNECTIONS: u64 = 64;

/// What a server said.
#[derive(Debug, Default)]
pub struct Record(BTreeMap<u64, Vec<Exchange>>);

#[derive(Debug)]
struct Exchange {
    request: String,
    is_edit: bool,
    /// A hash of the reply, without its version.
    reply: u64,
}

/// How much was found right.
#[derive(Debug)]
pub struct Tally {
    /// The replies to questions.
    pub questions: usize,
    /// The edits.
    pub edits: u64,
    /// The replies that would have been wrong a version earlier, which shows that versions matter.
    pub telling: usize,
}

/// Calls a server of the [yard] from every connection, each for as long as `goes_on`
/// says of the number of calls that it has made. A share of the requests are edits.
pub fn load(
    connect: impl Fn() -> std::io::Result<Client> + Sync,
    edits: f32,
    goes_on: impl Fn(usize) -> bool + Sync,
) -> Result<Record, Failure> {
    let one = |seed| -> Result<Vec<(u64, Exchange)>, Failure> {
        let (mut client, mut random, mut seen) = (connect()?, Random::new(seed), Vec::new());
        for _ in (0..).take_while(|&calls| goes_on(calls)) {
            call(&mut client, &mut random, edits, &mut seen)?;
        }
        let is_in_order = seen.is_sorted_by_key(|exchange| exchange.0);
        is_in_order.then_some(seen).ok_or_else(|| "a connection was taken back in time".into())
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter((0..CONNECTIONS).map(|seed| scope.spawn(move || one(seed))));
        let mut record = Record::default();
        for thread in threads {
            for (version, exchange) in thread.join().map_err(|_| "a connection panicked")?? {
                record.0.entry(version).or_default().push(exchange);
            }
        }
        Ok(record)
    })
}

/// One call in ten is a batch, large enough to be spread over the workers.
fn call(
    client: &mut Client,
    random: &mut Random,
    edits: f32,
    seen: &mut Vec<(u64, Exchange)>,
) -> Result<(), Failure> {
    let count = if random.chance(0.1) { 40 } else { 1 };
    let request = |_| match random.chance(edits) {
        true => (yard::edit(random), true),
        false => (yard::question(random), false),
    };
    let requests: Vec<(Value, bool)> = (0..count).map(request).collect();
    let op = if count > 1 { "batch" } else { requests[0].0["op"].as_str().unwrap_or_default() };
    let body: String = requests.iter().map(|(request, _)| format!("{request}\n")).collect();
    let replies = client.post(&format!("/v1/{op}"), &body)?.ok()?.text();
    if replies.lines().count() != count {
        return Err(format!("{count} requests got {replies}").into());
    }
    for ((request, &(_, is_edit)), reply) in body.lines().zip(&requests).zip(replies.lines()) {
        let (reply, version) =
            reply.rsplit_once(",\"version\":").ok_or("a reply has no version")?;
        let exchange = Exchange { request: request.into(), is_edit, reply: hash(reply) };
        seen.push((version.trim_end_matches('}').parse()?, exchange));
    }
    Ok(())
}

impl Record {
    /// Fails at the first reply that is not, to the byte, what its version gives.
    pub fn verify(self) -> Result<Tally, Failure> {
        let (mut state, allowance) = (State::new(yard::world()?), Allowance::unlimited());
        let mut tally = Tally { questions: 0, edits: 0, telling: 0 };
        for (version, mut exchanges) in self.0 {
            let before = state.world().clone();
            exchanges.sort_by_key(|exchange| !exchange.is_edit);
            for Exchange { request, is_edit, reply } in exchanges {
                let call = || Call::parse(request.as_bytes());
                let is_same = |text: &str| hash(&text[..text.len() - 1]) == reply;
                let right = serde_json::to_string(&call().run(&mut state, &allowance))?;
                if !is_same(&right) || state.world().version() != version {
                    return Err(
                        format!("at version {version}, {request} did not get {right}").into()
                    );
                }
                if !is_edit {
                    let earlier = serde_json::to_string(&call().ask(&before, &allowance))?;
                    tally.telling += usize::from(!is_same(&earlier));
                    tally.questions += 1;
                }
            }
            tally.edits = version;
        }
        Ok(tally)
    }
}

/// The server's resident memory in MiB.
pub fn memory(address: SocketAddr) -> Result<f64, Failure> {
    let bytes = Client::new(address)?.metric("process_resident_memory_bytes")?;
    Ok(bytes.ok_or("the server's memory is known only on Linux")? / f64::from(1 << 20))
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
