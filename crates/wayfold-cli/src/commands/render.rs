//! `wayfold render`

use std::io::Write;
use std::path::{Path, PathBuf};

use wayfold_core::InvalidValue;
use wayfold_draw::{DebugDraw, Layers, ObjLines, Picture, View, draw_route};
use wayfold_protocol::Allowance;
use wayfold_protocol::internal::{into_agents, take_agent};
use wayfold_query::{Route, World};

use super::overlay::{Overlay, OverlayFlags};
use super::path::write_answer;
use super::replay::replay;
use crate::flags::{AgentFlags, RouteFlags, numbers};
use crate::outcome::{Failure, Outcome};
use crate::world::WorldArgs;

pub(super) const DEFAULT_SIZE: u32 = 1600;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Render {
    #[command(flatten)]
    world: WorldArgs,
    /// The file to write: .png, .svg or .obj
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: PathBuf,
    /// The pixels along the picture's longer side
    #[arg(long, value_name = "PIXELS", default_value_t = DEFAULT_SIZE)]
    size: u32,
    /// Draw only the rectangle between two corners
    #[arg(long, value_name = "X,Z,X,Z", value_parser = numbers::<4>, allow_hyphen_values = true)]
    view: Option<[f32; 4]>,
    /// Draw only the floors, waypoints and links between two heights
    #[arg(long, value_name = "LOW,HIGH", value_parser = numbers::<2>, allow_hyphen_values = true)]
    storey: Option<[f32; 2]>,
    /// Leave out layers: terrain, blocked, regions, portals, walls, waypoints, links, labels
    #[arg(long, value_name = "LAYER,...", value_delimiter = ',', value_parser = layer)]
    hide: Vec<Layers>,
    /// Run a file of requests first, as batch does, and draw its trees, agents and their trails
    #[arg(long, value_name = "FILE")]
    requests: Option<PathBuf>,
    #[command(flatten)]
    route: RouteFlags,
    #[command(flatten)]
    overlay: OverlayFlags,
    #[command(flatten)]
    agent: AgentFlags,
}

impl Render {
    pub(super) fn run(self, out: &mut impl Write) -> Result<Outcome, Failure> {
        let (format, view) = (Format::of(&self.out)?, self.view()?);
        let search = self.route.has_ends().then(|| self.route.search(&self.agent)).transpose()?;
        let world = self.world.load()?;
        let (world, agents) = match &self.requests {
            Some(file) => replay(world, file)
                .map(|state| (state.world().clone(), Some(into_agents(state))))?,
            None => (world, None),
        };
        let request = search.as_ref().map(|search| &search.request);
        let overlay = &self.overlay.search(&world, &self.agent, request)?.with_agents(agents);
        let search = search.filter(|_| overlay.alternatives.is_none());
        let answer = search
            .map(|search| search.run(&world, &Allowance::unlimited()))
            .transpose()?
            .map(|(answer, _)| answer);
        let route = answer.as_ref().and_then(|answer| answer.route().or(answer.partial()));
        Drawing { world: &world, route, overlay, view, size: self.size }.save(format, &self.out)?;

        let is_found = overlay.report(out, &world)?;
        let Some(answer) = answer else { return Ok(Outcome::done_if(is_found)) };
        write_answer(out, &world, &answer)?;
        Ok(Outcome::done_if(is_found && answer.route().is_some()))
    }

    fn view(&self) -> Result<View, Failure> {
        let layers = Layers::all() - self.hide.iter().copied().collect();
        let mut view =
            View::default().with_layers(layers).with_agent(take_agent(&mut self.agent.fields())?);
        if let Some([x, z, far_x, far_z]) = self.view {
            view = view.with_rectangle([x, z], [far_x, far_z]);
        }
        if let Some([low, high]) = self.storey {
            view = view.with_storey(low, high);
        }
        Ok(view)
    }
}

fn layer(name: &str) -> Result<Layers, String> {
    Layers::from_name(&name.to_uppercase()).ok_or_else(|| {
        let names: Vec<_> =
            Layers::all().iter_names().map(|(name, _)| name.to_lowercase()).collect();
        format!("the layers are {}", names.join(", "))
    })
}

#[derive(Clone, Copy)]
pub(super) enum Format {
    Png,
    Svg,
    Obj,
}

impl Format {
    fn of(file: &Path) -> Result<Self, InvalidValue> {
        match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("svg") => Ok(Self::Svg),
            Some("obj") => Ok(Self::Obj),
            _ => {
                Err(InvalidValue::new("the file to write", file.display(), "a .png, .svg or .obj"))
            }
        }
    }
}

pub(super) struct Drawing<'a> {
    pub(super) world: &'a World,
    pub(super) route: Option<&'a Route>,
    pub(super) overlay: &'a Overlay,
    pub(super) view: View,
    pub(super) size: u32,
}

impl Drawing<'_> {
    pub(super) fn save(&self, format: Format, file: &Path) -> Result<(), Failure> {
        let picture = || self.on(Picture::new(self.world.bounds(), &self.view, self.size)?);
        match format {
            Format::Png => picture()?.save_png(file)?,
            Format::Svg => picture()?.save_svg(file)?,
            Format::Obj => self.on(ObjLines::new())?.save(file)?,
        }
        Ok(())
    }

    fn on<C: DebugDraw>(&self, mut canvas: C) -> Result<C, Failure> {
        self.overlay.draw(&mut canvas, self.world, &self.view)?;
        if let Some(route) = self.route {
            draw_route(&mut canvas, route, &self.view);
        }
        Ok(canvas)
    }
}
