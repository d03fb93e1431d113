//! Imports go one way: from a layer to those before it, and in no circle among a layer's own modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const LAYERS: [&str; 10] = ["base", "simd", "model", "kernel", "plugin", "stages", "shared", "page", "world", "sight"];

/// A module's path from the crate's root.
type Module = Vec<String>;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The paths that a tree such as `a::{b, c::d}` starts with, and the text after it.
fn expand(mut text: &str, mut prefix: Module) -> (Vec<Module>, &str) {
    loop {
        if let Some(mut rest) = text.strip_prefix('{') {
            let mut paths = Vec::new();
            while !rest.trim_start().starts_with('}') {
                let (found, after) = expand(rest.trim_start(), prefix.clone());
                paths.extend(found);
                rest = after[after.find([',', '}']).unwrap()..].trim_start_matches(',');
            }
            return (paths, &rest.trim_start()[1..]);
        }
        let (word, rest) = text.split_at(text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap());
        match word {
            "crate" => prefix.clear(),
            "super" => drop(prefix.pop()),
            "self" | "" => {}
            _ => prefix.push(word.to_owned()),
        }
        match rest.strip_prefix("::") {
            Some(rest) => text = rest,
            None => return (vec![prefix], rest),
        }
    }
}

/// Every path from `crate` or `super` in a module's code, be it in a `use`, an expression or a macro.
fn mentions(module: &Module, source: &str) -> Vec<Module> {
    let lines: Vec<&str> = source.lines().map(|line| line.split("//").next().unwrap()).collect();
    let (code, mut found) = (lines.join("\n") + "\n", Vec::new());
    for (start, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        let before = &code[..start];
        // An inline module's `super` is its own file.
        let is_inline = before
            .rfind("\nmod ")
            .is_some_and(|at| before[at + 1..].lines().next().unwrap().ends_with('{') && !before[at..].contains("\n}"));
        if !before.ends_with("::") {
            let inside = module.iter().cloned().chain(is_inline.then(String::new));
            found.extend(expand(&code[start..], inside.collect()).0);
        }
    }
    found
}

/// What is wrong with the imports of these modules.
fn faults(modules: &BTreeMap<Module, String>) -> Vec<String> {
    let rank = |path: &Module| LAYERS.iter().position(|layer| Some(*layer) == path.first().map(String::as_str));
    let (mut faults, mut uses) = (Vec::new(), BTreeMap::<&[String], BTreeSet<Module>>::new());
    for (module, source) in modules.iter().filter(|(module, _)| !module.is_empty()) {
        let Some(own) = rank(module) else {
            faults.push(format!("{} is in no layer", module.join("::")));
            continue;
        };
        for path in mentions(module, source) {
            if rank(&path).is_none_or(|other| other > own) {
                faults.push(format!("{} imports {}", module.join("::"), path.join("::")));
            } else if let (Some(from), Some(to)) = (module.get(..2), path.get(..2))
                && from != to
                && modules.contains_key(to)
            {
                uses.entry(from).or_default().insert(to.to_vec());
            }
        }
    }
    // Taking away, again and again, a module that uses none of those left or that none of them uses leaves the circles.
    while let Some(&free) = uses.keys().find(|&&module| {
        uses[module].iter().all(|to| !uses.contains_key(&to[..])) || uses.values().all(|used| !used.contains(module))
    }) {
        uses.remove(free);
    }
    faults.extend(uses.keys().map(|module| format!("{} is in a circle", module.join("::"))));
    faults
}

#[test]
fn no_module_imports_from_a_later_layer_or_in_a_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |file: PathBuf| {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let parts = path.iter().map(|part| part.to_str().unwrap().to_owned());
        (parts.filter(|part| part != "mod" && part != "lib").collect(), std::fs::read_to_string(file).unwrap())
    };
    let modules: BTreeMap<Module, String> = sources(&root).into_iter().map(read).collect();
    assert!(LAYERS.iter().all(|layer| modules.contains_key(&vec![layer.to_string()])));
    assert_eq!(faults(&modules), [""; 0]);
}

#[test]
fn each_way_of_reaching_a_later_layer_is_caught() {
    let faults_of = |files: &[(&str, &str)]| {
        faults(
            &files
                .iter()
                .map(|(name, code)| (name.split("::").map(String::from).collect(), code.to_string()))
                .collect(),
        )
    };
    for code in [
        "use crate::page::Page;",
        "use crate::{\n    base::limits,\n    page::Page,\n};",
        "use super::super::page::Page;",
        "fn f() { crate::page::Page::step(); }",
        "macro_rules! m { () => { $crate::page::Page }; }",
        "use crate::Page;",
    ] {
        assert_eq!(faults_of(&[("kernel::frame", code)]).len(), 1, "{code}");
    }
    assert_eq!(faults_of(&[("kernel::frame", "use crate::base::{self, limits::*}; // not crate::page")]), [""; 0]);
    assert_eq!(faults_of(&[("model::a", "use super::b::B;"), ("model::b", "use crate::model::a;")]).len(), 2);
    assert_eq!(faults_of(&[("stray", "")]), ["stray is in no layer"]);
}
