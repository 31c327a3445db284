//! Orders the functions of a WebAssembly module so that it compresses better.
//!
//! gzip looks only 32 kB back for a repeat, and the copies of a generic function lie much farther apart
//! than that. So each function is chosen for how much of it is in the code just before it.

use std::collections::VecDeque;
use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

use crate::Outcome;

/// The length in bytes of a phrase, which is what two functions may share.
const PHRASE: usize = 6;
/// The bits of a phrase's hash.
const HASH_BITS: u32 = 23;
/// A phrase that more functions have is within reach in any order.
const MAX_HOLDERS: usize = 200;
/// The bytes of code that count as just before a function.
const WINDOW: usize = 24_000;

/// The same program, with its functions in another order.
pub(super) fn arrange(module: &[u8]) -> Outcome<Vec<u8>> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let mut arranged = Module::new();
    Renumbering::new(imported, order(&bodies)).parse_core_module(
        &mut arranged,
        Parser::new(0),
        module,
    )?;
    let arranged = arranged.finish();
    wasmparser::validate(&arranged)?;
    Ok(arranged)
}

/// The indices of the bodies, each after those that it is most like.
fn order(bodies: &[&[u8]]) -> Vec<usize> {
    let mut window = Window::new(bodies);
    let mut left = Vec::from_iter(0..bodies.len());
    let next = || {
        let best = (0..left.len()).max_by_key(|&at| window.likeness(left[at]))?;
        window.push(left[best]);
        Some(left.swap_remove(best))
    };
    std::iter::from_fn(next).collect()
}

/// The functions that were placed last, and what each of the others shares with them.
struct Window<'a> {
    bodies: &'a [&'a [u8]],
    /// The hashes of each function's phrases.
    phrases: Vec<Vec<usize>>,
    /// The functions that have each phrase.
    holders: Vec<Vec<u32>>,
    members: VecDeque<usize>,
    bytes: usize,
    /// How many members have each phrase.
    counts: Vec<u32>,
    /// For each function, the worth of its phrases that a member has.
    shared: Vec<i64>,
}

impl<'a> Window<'a> {
    fn new(bodies: &'a [&'a [u8]]) -> Self {
        let mut holders = vec![Vec::new(); 1 << HASH_BITS];
        let mut phrases = vec![Vec::new(); bodies.len()];
        for (function, body) in (0..).zip(bodies) {
            for phrase in body.array_windows().map(hash) {
                if holders[phrase].last() != Some(&function) {
                    holders[phrase].push(function);
                    phrases[function as usize].push(phrase);
                }
            }
        }
        for own in &mut phrases {
            own.retain(|&phrase| (2..=MAX_HOLDERS).contains(&holders[phrase].len()));
        }
        let (counts, shared) = (vec![0; holders.len()], vec![0; bodies.len()]);
        Self { bodies, phrases, holders, members: VecDeque::new(), bytes: 0, counts, shared }
    }

    /// For each byte, but a very short function has little to gain.
    fn likeness(&self, function: usize) -> i64 {
        self.shared[function] / (self.bodies[function].len() as i64 + 30)
    }

    fn push(&mut self, function: usize) {
        self.members.push_back(function);
        self.bytes += self.bodies[function].len();
        self.count(function, 1);
        while self.bytes > WINDOW
            && let Some(oldest) = self.members.pop_front_if(|oldest| *oldest != function)
        {
            self.bytes -= self.bodies[oldest].len();
            self.count(oldest, -1);
        }
    }

    fn count(&mut self, member: usize, change: i32) {
        for &phrase in &self.phrases[member] {
            let (before, holders) = (self.counts[phrase], &self.holders[phrase]);
            self.counts[phrase] = before.strict_add_signed(change);
            if before == 0 || self.counts[phrase] == 0 {
                // A rare phrase is worth more, since it has fewer other chances.
                let worth = (f64::from(change) * 1e6 / (holders.len() as f64).sqrt()) as i64;
                for &holder in holders {
                    self.shared[holder as usize] += worth;
                }
            }
        }
    }
}

fn hash(&[a, b, c, d, e, f]: &[u8; PHRASE]) -> usize {
    let phrase = u64::from_le_bytes([a, b, c, d, e, f, 0, 0]);
    (phrase.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS)) as usize
}

/// Copies a module. Imported functions come first, and keep their numbers.
struct Renumbering {
    order: Vec<usize>,
    /// The new number of each function.
    numbers: Vec<u32>,
}

impl Renumbering {
    fn new(imported: u32, order: Vec<usize>) -> Self {
        let mut numbers = Vec::from_iter(0..imported + order.len() as u32);
        for (number, body) in (imported..).zip(&order) {
            numbers[imported as usize + body] = number;
        }
        Self { order, numbers }
    }
}

impl Reencode for Renumbering {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, Error> {
        Ok(self.numbers[function as usize])
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        for &at in &self.order {
            out.function(types[at]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        out: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        let order = self.order.clone();
        order.into_iter().try_for_each(|at| self.parse_function_body(out, bodies[at].clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_that_are_alike_become_neighbours() {
        let bodies: [&[u8]; 4] =
            [b"sort some numbers", b"draw a navmesh", b"sort some names", b"draw a navigator"];
        let kinds = Vec::from_iter(order(&bodies).into_iter().map(|at| at % 2));
        assert!(kinds == [0, 0, 1, 1] || kinds == [1, 1, 0, 0], "{kinds:?}");
    }
}
