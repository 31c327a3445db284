//! Which of the things on a map block, and which are areas.

use std::collections::BTreeSet;

use wildmatch::WildMatch;

/// What a layer, a tile or an object does to the ground under it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effect {
    pub(crate) blocks: bool,
    /// The place of its area among the areas that have rules.
    pub(crate) area: Option<u16>,
}

impl Effect {
    pub(crate) const BLOCK: Self = Self { blocks: true, area: None };

    /// Both effects. The later area wins.
    pub(super) fn then(self, later: Self) -> Self {
        Self { blocks: self.blocks || later.blocks, area: later.area.or(self.area) }
    }
}

/// Patterns for tags, each with its effect.
#[derive(Default)]
pub(crate) struct Rules {
    patterns: Vec<(WildMatch, Effect)>,
    /// Every tag that the map has shown.
    tags: BTreeSet<String>,
    /// Whether any tile on the map has collision shapes.
    pub(crate) has_collisions: bool,
}

impl Rules {
    pub(crate) fn add(&mut self, pattern: &str, effect: Effect) {
        self.patterns.push((WildMatch::new(pattern), effect));
    }

    /// The effect of a thing with these tags.
    pub(super) fn effect(&mut self, tags: impl IntoIterator<Item = String>) -> Effect {
        let mut effect = Effect::default();
        for tag in tags.into_iter().filter(|tag| !tag.is_empty()) {
            let fitting = self.patterns.iter().filter(|(pattern, _)| pattern.matches(&tag));
            effect = fitting.fold(effect, |effect, rule| effect.then(rule.1));
            self.tags.insert(tag);
        }
        effect
    }

    pub(crate) fn tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().map(String::as_str)
    }

    /// Whether the map has a tag that fits `pattern`.
    pub(crate) fn has_tag(&self, pattern: &str) -> bool {
        let pattern = WildMatch::new(pattern);
        self.tags().any(|tag| pattern.matches(tag))
    }
}
