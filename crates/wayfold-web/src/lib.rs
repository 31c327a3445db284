//! The WebAssembly module of the npm package in `packages/web`, where each name is documented.
#![allow(missing_docs, unreachable_pub, reason = "the exports are private to the npm package")]

mod answer;
mod areas;
mod bake;
mod building;
mod contents;
mod crowd;
mod draw;
mod edit;
mod failure;
mod field;
mod file;
mod follower;
mod input;
mod link;
mod live;
mod output;
mod profile;
mod query;
mod questions;
mod refresh;
mod request;
mod road;
mod sector;
mod shape;
mod start;
mod stream;
mod table;
mod terrain;
mod world;
