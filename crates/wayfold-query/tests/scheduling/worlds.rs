//! What these tests ask, and of which worlds.

use std::sync::LazyLock;

use wayfold_query::core::{LinkKind, Random};
use wayfold_query::link::Link;
use wayfold_query::{Agent, Method, Request, World};
use wayfold_scenes::{Sketch, generated};

/// Rooms, 96 cells on a side, with a teleporter between two corners.
pub(crate) static ROOMS: LazyLock<World> = LazyLock::new(|| {
    let mut builder = generated::rooms(96).builder();
    builder.add_link(Link::new(LinkKind::Teleporter, [3.0, 0.0, 3.0], [90.0, 0.0, 90.0]));
    builder.build().unwrap()
});

pub(crate) static PLAIN: LazyLock<World> =
    LazyLock::new(|| Sketch::level(96, 96, |_, _| false).world());

/// Requests of every length and method, some for sizes that were not baked, and some off the world.
pub(crate) fn mixed(count: usize) -> Vec<Request> {
    let mut random = Random::new(11);
    let request = |at: usize| {
        let [from, to] = [0; 2].map(|_| [0; 2].map(|_| random.between(-4.0, 99.0)));
        let method = if at.is_multiple_of(5) { Method::AStar } else { Method::Regions };
        let agent = Agent::new().with_radius([0.4, 0.4, 0.2, 0.9][at % 4]);
        Request::new(from, to).with_method(method).with_agent(agent).with_partial(at % 3 == 1)
    };
    (0..count).map(request).collect()
}

/// It expands nearly all of the 9,216 cells of [`PLAIN`].
pub(crate) fn long() -> Request {
    Request::new([0.0, 0.0], [95.0, 95.0]).with_method(Method::Dijkstra)
}

pub(crate) fn short() -> Request {
    Request::new([5.0, 5.0], [8.0, 5.0])
}

/// It panics in the middle of a search of [`ROOMS`].
pub(crate) fn panicking() -> Request {
    let agent = Agent::new().with_link_cost(|_| panic!("no fare"));
    Request::new([5.0, 5.0], [88.0, 88.0]).with_agent(agent)
}
