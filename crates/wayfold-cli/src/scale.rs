//! The keys of `[regions]` that a huge world needs, as flags; and the advice to use them.

use wayfold_query::{Accuracy, WorldBuilder};

use crate::outcome::note;

/// From this many bytes of tables on, a build says how to have fewer.
const MANY_BYTES: usize = 1_000_000_000;

#[derive(Default, PartialEq)]
pub(crate) struct Scale {
    /// Whether it is compact, and then any spacing that was given.
    pub(crate) compact: Option<Option<u32>>,
    pub(crate) table_cap_mb: Option<u32>,
    pub(crate) levels: bool,
}

impl Scale {
    pub(crate) fn apply(&self, builder: &mut WorldBuilder) {
        if let Some(spacing) = self.compact {
            builder.set_accuracy(spacing.map_or(Accuracy::COMPACT, Accuracy::compact));
        }
        if let Some(megabytes) = self.table_cap_mb {
            builder.set_table_cap((megabytes as usize).saturating_mul(1_000_000));
        }
        if self.levels {
            builder.set_levels(true);
        }
        advice(builder.table_bytes()).into_iter().for_each(note);
    }
}

fn advice(bytes: usize) -> Option<String> {
    (bytes > MANY_BYTES).then(|| {
        format!(
            "warning: this world's tables may take {:.1} GB for each profile; for far less, set \
             accuracy = \"compact\" or table_cap_mb in [regions], or pass --compact or --table-cap-mb",
            bytes as f64 / 1e9
        )
    })
}

#[cfg(test)]
mod tests {
    use wayfold_query::World;
    use wayfold_query::terrain::{Heightfield, Terrain};

    use super::*;

    #[test]
    fn very_large_tables_get_advice_until_it_is_taken() {
        let mut builder = World::builder();
        builder.set_terrain(Terrain::new(Heightfield::flat(3300, 3300).unwrap()));
        let text = advice(builder.table_bytes()).unwrap();
        assert!(text.contains("1.1 GB") && text.contains("accuracy = \"compact\""), "{text}");
        Scale { compact: Some(None), ..Scale::default() }.apply(&mut builder);
        assert_eq!(advice(builder.table_bytes()), None);
    }
}
