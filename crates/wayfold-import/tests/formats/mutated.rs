//! The fuzz targets, on seeded mutations of the samples.

use std::panic::catch_unwind;

use wayfold_core::Random;

use crate::{exercise, samples};

const NUMBERS: [&str; 10] = ["0", "1", "-1", "7", "0.001", "1e7", "1e39", "nan", "4294967295", ""];

fn mutate(input: &mut Vec<u8>, random: &mut Random) {
    let at = random.below(input.len());
    let end = input.len().min(at + 1 + random.below(12));
    match random.below(8) {
        0 => input[at] = random.bits() as u8,
        1 => input[at] = [0, 1, 0x7f, 0xff][random.below(4)],
        2 => input.truncate(at + 1),
        3 => _ = input.drain(at + 1..end),
        4 => _ = input.splice(at..at, input[at..end].to_vec()),
        // A number of a text file gives way to another, which gets past the syntax.
        _ => {
            let start = at + input[at..].iter().position(u8::is_ascii_digit).unwrap_or(0);
            let digits = input[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            input.splice(start..start + digits, NUMBERS[random.below(NUMBERS.len())].bytes());
        }
    }
}

fn survive(samples: Vec<Vec<u8>>, target: fn(&[u8]) -> bool, rounds: usize) {
    let (mut random, mut worlds) = (Random::new(7), 0);
    for sample in &samples {
        assert!(target(sample), "{} makes no world", sample.escape_ascii());
        for _ in 0..rounds {
            let mut input = sample.clone();
            (0..=random.below(2)).for_each(|_| mutate(&mut input, &mut random));
            let outcome = catch_unwind(|| target(&input));
            worlds += usize::from(outcome.unwrap_or_else(|_| panic!("{}", input.escape_ascii())));
        }
    }
    assert!(worlds * 20 > samples.len() * rounds, "only {worlds} mutations reached a query");
}

#[test]
fn no_damaged_heightmap_panics_or_misleads_a_query() {
    survive(samples::heightmaps(), exercise::heightmap, 500);
}

#[test]
fn no_damaged_text_panics_or_misleads_a_query() {
    survive(samples::texts(), exercise::text, 150);
}
