//! `wayfold demo`

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use wayfold_agent::State;
use wayfold_core::glam::{Vec2, Vec3Swizzles};
use wayfold_draw::{Layers, View};
use wayfold_file::BakedWorld;
use wayfold_import::Island;
use wayfold_protocol::internal::into_agents;
use wayfold_query::{Request, World};

use super::overlay::Overlay;
use super::path::{point, write_answer};
use super::render::{DEFAULT_SIZE, Drawing, Format};
use super::replay::replay;
use super::villagers;
use crate::outcome::{Failure, Outcome, note};
use crate::world::load;

#[derive(clap::Args)]
pub(crate) struct Demo {
    /// The folder for the scene and the pictures
    #[arg(short, long, value_name = "DIR", default_value = "wayfold-demo")]
    out: PathBuf,
    /// Which island
    #[arg(long, value_name = "N", default_value_t = Island::DEMO_SEED)]
    seed: u64,
    /// The pixels along each picture's longer side
    #[arg(long, value_name = "PIXELS", default_value_t = DEFAULT_SIZE)]
    size: u32,
}

impl Demo {
    pub(super) fn run(self, out: &mut impl Write) -> Result<Outcome, Failure> {
        note("Generating an island of 10 km²...");
        let island = Island::generate(self.seed);
        let scene = island.scene_file().save(&self.out)?;

        let start = Instant::now();
        let world = load(&scene)?;
        let (summary, took) = (world.summary(), start.elapsed());
        let (nodes, links, regions) = (summary.nodes, summary.links, summary.regions);
        writeln!(
            out,
            "Baked {} in {took:.0?}: {nodes} nodes, {links} links, {regions} regions.",
            scene.display()
        )?;

        let baked = scene.with_extension("wayfold");
        BakedWorld::new(world).save(&baked)?;
        let start = Instant::now();
        let world = load(&baked)?;
        writeln!(out, "Saved it as {}, which loads in {:.0?}.", baked.display(), start.elapsed())?;

        let request = Request::new(island.beach, island.room);
        let timed = || {
            let start = Instant::now();
            world.route(&request).map(|answer| (answer, start.elapsed()))
        };
        let ((_, first), (answer, again)) = (timed()?, timed()?);
        writeln!(out, "\nFrom the far beach to an upstairs room of the inn:")?;
        write_answer(out, &world, &answer)?;
        writeln!(out, "The search took {first:.0?}, and {again:.0?} once warm.\n")?;
        out.flush()?;

        for (name, view) in views(&island) {
            let (file, route) = (self.out.join(name), answer.route());
            Drawing { world: &world, route, overlay: &Overlay::default(), view, size: self.size }
                .save(Format::Png, &file)?;
            writeln!(out, "Drew {}", file.display())?;
        }
        self.walk_villagers(out, &island, &world)?;
        let (from, to) = (point(island.beach), point(island.room));
        writeln!(out, "\nNow shut the inn's door:")?;
        writeln!(
            out,
            "  wayfold path {} --from {from} --to {to} --gates inn_1/front=shut",
            baked.display()
        )?;
        Ok(Outcome::done_if(answer.route().is_some()))
    }

    fn walk_villagers(
        &self,
        out: &mut impl Write,
        island: &Island,
        world: &World,
    ) -> Result<(), Failure> {
        let (requests, picture) =
            (self.out.join("villagers.jsonl"), self.out.join("villagers.png"));
        let lines = villagers::requests(island, world)?.into_iter().map(|it| format!("{it}\n"));
        fs::write(&requests, lines.collect::<String>())?;
        let agents = into_agents(replay(world.clone(), &requests)?);
        let (crowd, file) = (&agents.crowd, requests.display());
        let arrived = crowd.iter().filter(|(_, it)| it.state() == State::Arrived).count();
        let (all, trees) = (crowd.len(), crowd.trees().len());
        writeln!(out, "\nRan {file}: {arrived} of {all} villagers arrived, among {trees} trees.")?;

        let (low, high) = (island.village.min.xz() - 6.0, island.village.max.xz() + 6.0);
        let view = View::default()
            .with_layers(Layers::TERRAIN | Layers::WALLS | Layers::LINKS)
            .with_rectangle(low, high);
        let overlay = &Overlay::default().with_agents(Some(agents));
        Drawing { world, route: None, overlay, view, size: self.size }
            .save(Format::Png, &picture)?;
        Ok(writeln!(out, "Drew {}", picture.display())?)
    }
}

fn views(island: &Island) -> [(&'static str, View); 4] {
    let plain = || View::default().with_layers(Layers::all() - Layers::REGIONS - Layers::PORTALS);
    let (village, room) = (island.village, island.room);
    let street = plain().with_rectangle(village.min.xz() - 6.0, village.max.xz() + 6.0);
    let inn =
        plain().with_rectangle(room.xz() - Vec2::new(21.0, 12.0), room.xz() + Vec2::new(7.0, 7.0));
    [
        ("island.png", plain()),
        ("regions.png", View::default()),
        ("village.png", street.with_storey(village.min.y - 1.0, village.min.y + 2.5)),
        ("upstairs.png", inn.with_storey(room.y - 0.5, room.y + 2.0)),
    ]
}
