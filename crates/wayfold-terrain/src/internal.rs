//! What a world needs of a terrain beyond its public methods. It may change in any release.

pub use crate::grid::{
    GridDraft, Ground, Posts, Straightener, Survey, allows, can_straighten, crowded_areas,
    fill_grid, ground_margin, ground_under, is_open_without_obstacles, pull_taut, still_allows,
    straighten, streamed_grid, survey, survey_range,
};
pub use crate::terrain::{
    GROUND, GroundWindow, add_walls, excerpt, has_solids, held_nodes, lasting_changes, lazy_ground,
    load, open, put_away, rebound, set_leaf, set_obstacle, spool_fault, spool_of,
    squares_changed_by, store, store_counts, store_ground,
};
pub use crate::tiles::Tiles;
