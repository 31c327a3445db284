//! Each crate's public API as a list in `api/`, so that a change to it shows in a diff.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use public_api::tokens::Token;

use crate::Outcome;
use crate::cargo::{cargo, root, run};
use crate::metadata::Workspace;

/// Set when cargo runs this program in rustdoc's place.
pub(crate) const AS_RUSTDOC: &str = "XTASK_AS_RUSTDOC";

/// Left out of the lists: they are hidden, or follow from private fields, and say nothing.
const UNLISTED: [&str; 8] = [
    "Freeze",
    "PublicFlags",
    "RefUnwindSafe",
    "Store",
    "StructuralPartialEq",
    "Unpin",
    "UnsafeUnpin",
    "UnwindSafe",
];

/// Fails if a list is not what the crate has now.
pub(crate) fn check() -> Outcome {
    let mut faults = Vec::new();
    for (file, now) in lists()? {
        let recorded = fs::read_to_string(root().join(&file)).unwrap_or_default();
        let (recorded, now) = (items(&recorded), items(&now));
        faults.extend(recorded.difference(&now).map(|item| format!("{file}: gone {item}")));
        faults.extend(now.difference(&recorded).map(|item| format!("{file}: new {item}")));
    }
    if faults.is_empty() {
        return Ok(());
    }
    let advice = "`cargo xtask api --record` records it. What the manual shows must keep working.";
    Err(format!("the public API has changed:\n  {}\n{advice}", faults.join("\n  ")).into())
}

pub(crate) fn record() -> Outcome {
    fs::create_dir_all(root().join("api"))?;
    lists()?.into_iter().try_for_each(|(file, list)| Ok(fs::write(root().join(file), list)?))
}

/// Rustdoc's JSON takes `RUSTC_BOOTSTRAP`. Cargo must not see that, or it would compile everything
/// again.
pub(crate) fn act_as_rustdoc() -> ExitCode {
    let mut rustdoc = Command::new("rustdoc");
    rustdoc.args(env::args_os().skip(1)).args(["-Zunstable-options", "--output-format=json"]);
    let has_passed = rustdoc.env("RUSTC_BOOTSTRAP", "1").status().is_ok_and(|end| end.success());
    if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The name of each list's file, and what it should hold. That of `wayfold-c` is its header.
fn lists() -> Outcome<Vec<(String, String)>> {
    let workspace = Workspace::read()?;
    let mut doc = cargo("doc --workspace --no-deps --lib --all-features");
    run(doc.env("RUSTDOC", env::current_exe()?).env(AS_RUSTDOC, "1"))?;
    let libraries = workspace.published().filter_map(|it| Some((it, it.targets("lib").next()?)));
    libraries
        .map(|(package, library)| {
            let json = workspace.target_directory.join(format!("doc/{library}.json"));
            let features: String = package.features().map(|it| format!("feature {it}\n")).collect();
            Ok((format!("api/{}.txt", package.name), features + &list(&json, library)?))
        })
        .collect()
}

/// An item a line, and then a line of traits for each type.
fn list(json: &Path, library: &str) -> Outcome<String> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
    let api = api.map_err(|cause| format!("{}: {cause}", json.display()))?;
    let (mut lines, mut traits) = (Vec::new(), BTreeMap::<_, BTreeSet<_>>::new());
    let mut trait_impls = BTreeMap::new();
    for item in api.items() {
        let line = shortened(item.tokens(), library);
        match (line.starts_with("impl"), line.rsplit_once(" for ")) {
            (true, Some((head, subject))) => {
                let (generics, name) = split_impl(head);
                let is_listed = !name.starts_with('!') && !UNLISTED.contains(&name);
                trait_impls.insert(item.id(), is_listed);
                if is_listed {
                    let names = traits.entry((subject.to_owned(), generics.to_owned()));
                    names.or_default().insert(name.to_owned());
                }
            }
            (true, None) => {}
            // The trait decides its methods, but not its associated types.
            _ if (item.parent_id().and_then(|parent| trait_impls.get(&parent)))
                .is_some_and(|is_listed| !is_listed || !line.starts_with("pub type")) => {}
            _ => lines.push(line.replacen("pub ", "", 1)),
        }
    }
    for ((subject, generics), names) in traits {
        lines.push(format!("{generics} {subject} => {}", Vec::from_iter(names).join(" | ")));
    }
    lines.dedup();
    Ok(lines.join("\n") + "\n")
}

/// `impl<T: Into<U>> From<T>` is `impl<T: Into<U>>` and `From<T>`.
fn split_impl(head: &str) -> (&str, &str) {
    let mut depth = 0;
    let halves = head.split_once(|letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        letter == ' ' && depth <= 0
    });
    halves.unwrap_or((head, ""))
}

/// An item keeps its own path. The types in it lose theirs, which name private modules.
fn shortened<'a>(tokens: impl Iterator<Item = &'a Token>, library: &str) -> String {
    let tokens: Vec<_> = tokens.collect();
    let is_separator = |token: &Token| token.text() == "::";
    let mut is_own_path = tokens.iter().all(|token| token.text() != "impl" || tokens[0] != *token);
    let (mut line, mut at, mut has_begun) = (String::new(), 0, false);
    while let Some(token) = tokens.get(at) {
        let is_module = matches!(token, Token::Identifier(_))
            && tokens.get(at + 1).is_some_and(|next| is_separator(next));
        has_begun |= is_module;
        is_own_path &= !has_begun || !matches!(token, Token::Symbol(_)) || is_separator(token);
        if is_module && (!is_own_path || token.text() == library) {
            at += 2;
        } else {
            line += token.text();
            at += 1;
        }
    }
    line
}

/// What a list holds, with each trait of a type as an item of its own.
fn items(list: &str) -> BTreeSet<String> {
    let each = |line: &str| match line.split_once(" => ") {
        Some((head, names)) => names.split(" | ").map(|name| format!("{head} => {name}")).collect(),
        None => vec![line.to_owned()],
    };
    list.lines().flat_map(each).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trait_that_a_type_loses_is_an_item_that_is_gone() {
        let before = items("struct Route\nimpl Route => Clone | Send");
        let after = items("struct Route\nimpl Route => Clone | Debug");
        assert_eq!(Vec::from_iter(before.difference(&after)), ["impl Route => Send"]);
    }

    #[test]
    fn bounds_stay_with_the_impl() {
        assert_eq!(split_impl("impl<T: Into<U>> From<T>"), ("impl<T: Into<U>>", "From<T>"));
        assert_eq!(split_impl("impl From<(u32, u32)>"), ("impl", "From<(u32, u32)>"));
    }
}
