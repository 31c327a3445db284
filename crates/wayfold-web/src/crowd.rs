//! A crowd, its orders and its trees.

use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wayfold_agent::{Follower, FollowerId, Formation, Order, Tree, Trees};
use wayfold_query::core::{InvalidValue, Vec3};

use crate::answer::StatusView;
use crate::failure::Failure;
use crate::field::Field;
use crate::follower::{EventView, FollowerForm, FollowerView, GaitForm, OrderForm};
use crate::input::{PlaceForm, place, point, read, read_or_default, with_options};
use crate::output::{Outcome, to_js};
use crate::query::Query;
use crate::request::AgentForm;
use crate::world::{Origin, World};

#[wasm_bindgen]
#[derive(Debug)]
pub struct Crowd(pub(crate) wayfold_agent::Crowd);

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CrowdForm {
    budget: Option<usize>,
    trees: Vec<TreeForm>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct TreeForm {
    position: [f32; 3],
    radius: f32,
    height: Option<f32>,
}

impl From<TreeForm> for Tree {
    fn from(form: TreeForm) -> Self {
        with_options!(Self::new(form.position, form.radius), { with_height: form.height })
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
enum FormationForm {
    #[default]
    Box,
    Line,
    Offsets(Vec<[f32; 2]>),
}

#[wasm_bindgen]
impl Crowd {
    pub fn create(options: Option<String>) -> Outcome<Self> {
        let form: CrowdForm = read_or_default("options", options)?;
        let trees = Trees::new(form.trees.into_iter().map(Tree::from))?;
        let crowd = wayfold_agent::Crowd::new().with_trees(trees);
        Ok(Self(with_options!(crowd, { with_budget: form.budget })))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, follower: &str) -> Outcome<u64> {
        Ok(self.0.add(read::<FollowerForm>("follower", follower)?.build()?).to_bits())
    }

    pub fn remove(&mut self, id: u64) -> bool {
        self.0.remove(FollowerId::from_bits(id)).is_some()
    }

    pub fn step(&mut self, world: &mut World, seconds: f32) -> Outcome<JsValue> {
        self.0.step(&world.now, seconds)?;
        if let Origin::Streamed { streamer, .. } = &mut world.origin
            && let Some(lacking) = self.0.lacking()
        {
            streamer.request(&lacking);
        }
        let events = self.0.events().filter_map(|(id, it)| EventView::new(&world.now, id, it));
        to_js(&Vec::from_iter(events))
    }

    pub fn get(&self, id: u64) -> Outcome<JsValue> {
        to_js(&self.0.get(FollowerId::from_bits(id)).map(FollowerView::from))
    }

    pub fn ids(&self) -> Vec<u64> {
        self.0.iter().map(|(id, _)| id.to_bits()).collect()
    }

    pub fn positions(&self, out: &mut [f32]) -> Outcome {
        self.fill(out, Follower::position)
    }

    pub fn velocities(&self, out: &mut [f32]) -> Outcome {
        self.fill(out, Follower::velocity)
    }

    pub fn headings(&self, out: &mut [f32]) -> Outcome {
        self.fill(out, Follower::heading)
    }

    pub fn set_position(&mut self, id: u64, position: &[f32]) -> Outcome {
        Ok(self.member(id)?.set_position(point(position)?)?)
    }

    pub fn set_gait(&mut self, id: u64, gait: &str) -> Outcome {
        let follower = self.member(id)?;
        Ok(follower.set_gait(read::<GaitForm>("gait", gait)?.over(follower.gait()))?)
    }

    pub fn set_agent(&mut self, id: u64, agent: &str) -> Outcome {
        self.member(id)?.set_agent(read::<AgentForm>("agent", agent)?.for_follower()?);
        Ok(())
    }

    pub fn cross_link(&mut self, id: u64) -> Outcome<bool> {
        Ok(self.member(id)?.cross_link())
    }

    pub fn finish_link(&mut self, id: u64) -> Outcome<bool> {
        Ok(self.member(id)?.finish_link())
    }

    pub fn go_to(&mut self, id: u64, goal: &[f32], options: Option<String>) -> Outcome {
        match options {
            // This keeps the plan of a goal that has hardly moved.
            None => Ok(self.member(id)?.set_goal(place(goal)?)?),
            Some(_) => self.order(id, Order::go_to(place(goal)?), options),
        }
    }

    pub fn chase(&mut self, id: u64, quarry: u64, options: Option<String>) -> Outcome {
        self.member(quarry)?;
        self.order(id, Order::chase(FollowerId::from_bits(quarry)), options)
    }

    pub fn flee(&mut self, id: u64, from: &[f32], distance: f32) -> Outcome {
        self.order(id, Order::flee(place(from)?, distance), None)
    }

    pub fn wander(&mut self, id: u64, center: &[f32], radius: f32, seed: u32) -> Outcome {
        self.order(id, Order::wander(place(center)?, radius, seed.into()), None)
    }

    pub fn patrol(&mut self, id: u64, places: &str, options: Option<String>) -> Outcome {
        self.order(id, Order::patrol(read::<Vec<PlaceForm>>("places", places)?), options)
    }

    pub fn follow(&mut self, id: u64, query: &Query) -> Outcome {
        self.member(id)?.follow(query.route()?.clone());
        Ok(())
    }

    pub fn follow_field(&mut self, id: u64, field: &Field) -> Outcome {
        self.member(id).map(|follower| follower.follow_field(field.0.clone()))
    }

    pub fn stop(&mut self, id: u64) -> Outcome {
        self.member(id).map(Follower::stop)
    }

    pub fn move_group(
        &mut self,
        world: &World,
        ids: &[u64],
        goal: &[f32],
        formation: Option<String>,
    ) -> Outcome<JsValue> {
        let formation = match read_or_default("formation", formation)? {
            FormationForm::Box => Formation::Box,
            FormationForm::Line => Formation::Line,
            FormationForm::Offsets(all) => {
                Formation::Offsets(all.into_iter().map(Into::into).collect())
            }
        };
        let ids = Vec::from_iter(ids.iter().copied().map(FollowerId::from_bits));
        to_js(&StatusView::from(&self.0.move_group(&world.now, &ids, place(goal)?, &formation)?))
    }

    pub fn add_tree(&mut self, tree: &str) -> Outcome {
        Ok(self.0.trees_mut().insert(read::<TreeForm>("tree", tree)?.into())?)
    }

    pub fn remove_tree(&mut self, tree: &str) -> Outcome<bool> {
        Ok(self.0.trees_mut().remove(read::<TreeForm>("tree", tree)?.into()))
    }
}

impl Crowd {
    fn member(&mut self, id: u64) -> Outcome<&mut Follower> {
        let missing = || Failure::new(&format!("the crowd has no follower {id}"));
        self.0.get_mut(FollowerId::from_bits(id)).ok_or_else(missing)
    }

    fn order(&mut self, id: u64, order: Order, options: Option<String>) -> Outcome {
        let order = read_or_default::<OrderForm>("options", options)?.over(order);
        Ok(self.member(id)?.set_order(order)?)
    }

    fn fill(&self, out: &mut [f32], vector: fn(&Follower) -> Vec3) -> Outcome {
        if out.len() < 3 * self.0.len() {
            let expected = format_args!("at least {}, for 3 a follower", 3 * self.0.len());
            return Err(InvalidValue::new("the length of out", out.len(), expected).into());
        }
        for (slot, (_, follower)) in out.as_chunks_mut().0.iter_mut().zip(self.0.iter()) {
            *slot = vector(follower).to_array();
        }
        Ok(())
    }
}
