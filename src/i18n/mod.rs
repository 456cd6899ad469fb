//! Localization. All translated text is in `locales/`. Logs and some CLI errors are English only.

mod errors;
mod explain;
mod games;

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

pub use errors::*;
pub use explain::*;
pub use games::*;

use crate::domain::Language;

static BUNDLES: LazyLock<Vec<FluentBundle<FluentResource>>> =
    LazyLock::new(|| Language::ALL.iter().copied().map(build_bundle).collect());

fn build_bundle(language: Language) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new_concurrent(language.name().parse().into_iter().collect());
    // Isolation marks would end up inside code spans and mentions.
    bundle.set_use_isolating(false);
    let resource = FluentResource::try_new(language.get_translations().into());
    bundle.add_resource_overriding(resource.unwrap_or_else(|(partial, _)| partial));
    bundle
}

/// `t!(language, "key", name = value, …)` returns the translation of a key, with its variables set.
macro_rules! t {
    ($language:expr, $key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::i18n::translate_key($language, &$key, &[$((stringify!($name), &$value)),*])
    };
}
pub(crate) use t;

/// Returns the translation of `key` with the variables in `values`. A missing key or variable gives
/// `⟦key⟧`, which the mock Discord rejects.
pub fn translate_key(language: Language, key: &str, values: &[(&str, &dyn ToString)]) -> String {
    let bundle = &BUNDLES[language as usize];
    let args: FluentArgs =
        values.iter().map(|&(name, value)| (name, to_fluent_value(name, value))).collect();
    let mut errors = Vec::new();
    let pattern = bundle.get_message(key).and_then(|message| message.value());
    match pattern.map(|pattern| bundle.format_pattern(pattern, Some(&args), &mut errors)) {
        Some(text) if errors.is_empty() => text.into_owned(),
        _ => format!("⟦{key}⟧"),
    }
}

/// Joins `items` with the list separator of `language`.
pub fn join_list(language: Language, items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(&t!(language, "list-separator"))
}

/// Converts `value` to a number if `name` is `n`, which selects plurals. Other values are strings,
/// because Fluent's numbers are floats.
fn to_fluent_value(name: &str, value: &dyn ToString) -> FluentValue<'static> {
    let text = value.to_string();
    match text.parse::<u32>() {
        Ok(number) if name == "n" => number.into(),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::path::Path;

    use super::*;

    fn is_key_char(c: char) -> bool {
        c.is_ascii_alphanumeric() || c == '-' || c == '_'
    }

    /// Returns each key in `source` with the variables that it uses.
    fn parse_keys(source: &'static str) -> BTreeMap<&'static str, BTreeSet<&'static str>> {
        assert!(FluentResource::try_new(source.into()).map_err(|(_, errors)| errors).is_ok());
        let (mut keys, mut key) = (BTreeMap::new(), "");
        for line in source.lines().filter(|line| !line.starts_with('#')) {
            if line.starts_with(char::is_alphabetic) {
                key = line.split(' ').next().unwrap();
                assert!(keys.insert(key, BTreeSet::new()).is_none(), "{key} is defined twice");
            }
            let variables =
                line.split('$').skip(1).filter_map(|v| v.split(|c| !is_key_char(c)).next());
            if let Some(key_variables) = keys.get_mut(key) {
                key_variables.extend(variables);
            }
        }
        keys
    }

    fn read_sources(directory: &Path) -> String {
        let read = |path: &Path| match path.is_dir() {
            true => read_sources(path),
            false => std::fs::read_to_string(path).unwrap(),
        };
        directory.read_dir().unwrap().map(|entry| read(&entry.unwrap().path())).collect()
    }

    #[test]
    fn all_languages_have_the_same_keys_and_variables() {
        let default = parse_keys(Language::DEFAULT.get_translations());
        for language in Language::ALL {
            let other = parse_keys(language.get_translations());
            for key in default.keys().chain(other.keys()) {
                assert_eq!(default.get(key), other.get(key), "{key} in {language:?}");
            }
        }
    }

    #[test]
    fn every_key_in_the_code_exists_and_is_given_its_variables() {
        let (keys, code) = (
            parse_keys(Language::DEFAULT.get_translations()),
            read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")),
        );
        let mut call_count = 0;
        for (offset, _) in code.match_indices(concat!("t!", "(")) {
            let call = code[offset..].split_once(',').unwrap().1.trim_start();
            let is_translation = !code[..offset].ends_with(|c| is_key_char(c) || c == '`');
            let Some(call) = call.strip_prefix('"').filter(|_| is_translation) else { continue };
            let (key, rest) = call.split_once('"').unwrap();
            let mut depth = 1;
            let end = rest.find(|c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth == 0
            });
            for variable in keys.get(key).unwrap_or_else(|| panic!("{key} is missing")) {
                let is_passed = rest[..end.unwrap()].contains(&format!(" {variable} ="));
                assert!(is_passed, "{key} is not given ${variable}");
            }
            call_count += 1;
        }
        assert!(call_count > 200, "only {call_count} calls were found");
    }

    #[test]
    fn huge_numbers_keep_their_digits() {
        let text =
            t!(Language::English, "illegal-too-many", heap = "A", n = 999_999_999_999_999_999u64);
        assert_eq!(text, "Heap A holds only 999999999999999999 stones.");
    }
}
