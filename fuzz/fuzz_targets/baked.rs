//! Baked worlds and saved states, with their checksums made right. Whatever loads is questioned and
//! edited. Start from the files in `crates/wayfold-file/tests/file/v1`.

#![no_main]

#[path = "../../crates/wayfold-file/tests/file/forge.rs"]
mod forge;
#[path = "../../crates/wayfold-file/tests/file/stones.rs"]
mod stones;

use std::sync::{LazyLock};

use wayfold_file::{BakedWorld, Loader, SavedState};
use wayfold_query::core::{Random};

/// The bake that the first state was saved on, and another.
static BAKES: LazyLock<[BakedWorld; 2]> = LazyLock::new(|| {
    let file = include_bytes!("../../crates/wayfold-file/tests/file/v1/hamlet.wayfold");
    let own = loader().from_bytes(file).unwrap();
    let other = BakedWorld::new(own.world().with_gate_open("hatch", false).unwrap());
    [own, other.with_registry(stones::registry())]
});

fn loader() -> Loader {
    Loader::new().with_registry(stones::registry()).lazily()
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let (mut random, mut file) = (Random::new(crc32fast::hash(file).into()), file.to_vec());
    forge::reseal(&mut file);
    if let Ok(baked) = loader().from_bytes(&file) {
        forge::exercise(baked.world(), &mut random);
        baked.table_names().for_each(|name| _ = baked.table(name, &Default::default()));
    } else if let Ok(state) = SavedState::from_bytes(&file)
        && let Ok(restored) = BAKES[random.below(2)].restore(&state)
    {
        forge::exercise(&restored.world, &mut random);
        restored.crowd.into_iter().for_each(|mut crowd| _ = crowd.step(&restored.world, 0.25));
    }
});
