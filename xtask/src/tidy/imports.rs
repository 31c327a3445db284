//! The folders and files at the top of a crate's `src` import each other in one direction.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::Outcome;
use crate::metadata::Workspace;
use crate::walk::files;

/// Each module, with those that it imports from.
type Imports = BTreeMap<String, BTreeSet<String>>;

pub(super) fn check(workspace: &Workspace, faults: &mut Vec<String>) -> Outcome {
    // A package of benchmarks alone has no `src`.
    for package in workspace.packages.iter().filter(|it| it.folder().join("src").exists()) {
        if let Some(cycle) = cycle(&imports(&package.folder().join("src"))?) {
            faults.push(format!("{} has a cycle of imports: {}", package.name, cycle.join(" -> ")));
        }
    }
    Ok(())
}

fn imports(src: &Path) -> Outcome<Imports> {
    let front = fs::read_to_string(src.join("lib.rs"))
        .or_else(|_| fs::read_to_string(src.join("main.rs")))?;
    let (owners, mut imports) = (owners(&code(&front)), Imports::new());
    for file in files(src, "rs")? {
        let path = file.strip_prefix(src)?.with_extension("");
        let parts = Vec::from_iter(
            path.iter().flat_map(|part| part.to_str()).filter(|&part| part != "mod"),
        );
        let Some(module) = owners.get(parts[0]) else { continue };
        let code = code(&fs::read_to_string(&file)?);
        let names =
            ["crate::", &"super::".repeat(parts.len())].map(|root| names_after(&code, root));
        let others = names.iter().flatten().filter_map(|&name| owners.get(name));
        imports
            .entry(module.clone())
            .or_default()
            .extend(others.filter(|&other| other != module).cloned());
    }
    Ok(imports)
}

/// A file without its comments and its tests.
fn code(text: &str) -> String {
    let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
    Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n")
}

/// The module behind each name of a crate's root: itself, or the one that it is re-exported from.
fn owners(front: &str) -> BTreeMap<String, String> {
    let statements = || front.split(';').map(|statement| Vec::from_iter(words(statement)));
    let declared = |words: Vec<&str>| match words[..] {
        [.., "mod", name] => Some((name.to_owned(), name.to_owned())),
        _ => None,
    };
    let modules: BTreeMap<_, _> = statements().filter_map(declared).collect();
    let mut owners = BTreeMap::new();
    for words in statements() {
        let path = words.into_iter().skip_while(|&word| word != "use").skip(1);
        let mut path = path.skip_while(|word| ["crate", "self"].contains(word));
        if let Some(module) = path.next().and_then(|first| modules.get(first)) {
            owners.extend(path.map(|name| (name.to_owned(), module.clone())));
        }
    }
    owners.extend(modules);
    owners
}

/// The first name of each path that starts with `root`. A path may fork, as in `crate::{a, b::C}`.
fn names_after<'a>(code: &'a str, root: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (at, _) in code.match_indices(root) {
        if code[..at].ends_with(|letter| is_in_word(letter) || "$:".contains(letter)) {
            continue;
        }
        let (rest, mut depth) = (&code[at + root.len()..], 0);
        names.extend(words(rest).next());
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, ',') if !rest[at + 1..].trim_start().starts_with('}') => {
                    names.extend(words(&rest[at..]).next());
                }
                _ => {}
            }
        }
    }
    names
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty())
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Some modules of which each imports from the next, and the last is the first.
fn cycle(imports: &Imports) -> Option<Vec<&str>> {
    // Only a module that leads to a cycle always has one left to import from.
    let mut left: BTreeSet<_> = imports.keys().collect();
    while let Some(&leaf) = left.iter().find(|&&it| !imports[it].iter().any(|it| left.contains(it)))
    {
        left.remove(leaf);
    }
    let mut path = vec![left.first()?.as_str()];
    loop {
        let next = imports[path[path.len() - 1]].iter().find(|it| left.contains(it))?;
        let seen = path.iter().position(|it| it == next);
        path.push(next);
        if let Some(first) = seen {
            return Some(path.split_off(first));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cycle_in(files: &[(&str, &str)]) -> Option<String> {
        let src = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let file = src.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        cycle(&imports(src.path()).unwrap()).map(|cycle| cycle.join(" "))
    }

    #[test]
    fn a_cycle_is_found_through_a_re_export_a_fork_and_super() {
        let with = |search| {
            cycle_in(&[
                (
                    "lib.rs",
                    "mod a; mod search; pub mod world; mod smooth; pub use world::{Edit, World};",
                ),
                ("a.rs", "use crate::search;"),
                ("world/mod.rs", "use super::smooth::Corner;"),
                ("smooth.rs", "use crate::{Other, search::{A, B},};"),
                ("search/flat.rs", search),
            ])
        };
        for upward in ["use crate::World;", "fn f(_: super::super::Edit) {}"] {
            assert_eq!(with(upward).unwrap(), "search world smooth search");
        }
        for harmless in
            ["use super::World;", "/// [`crate::World`]", "#[cfg(test)]\nuse crate::World;"]
        {
            assert_eq!(with(harmless), None);
        }
    }
}
