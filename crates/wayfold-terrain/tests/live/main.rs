//! The live grid, held to a plain Dijkstra over cells that are worked out by brute force.

mod cases;
mod changes;
mod map;
mod promises;
mod shapes;
mod solids;
mod thrift;
