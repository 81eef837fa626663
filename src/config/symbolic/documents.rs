//! The functions that make collections of files: `fileset`, and the decoders of JSON, YAML and CSV.

use serde_norway::Value as Yaml;

use super::Evaluator;
use super::term::{Operation, Term};
use crate::value::{Decoder, Text, Value};

/// What YAML 1.1, which the engines read, takes for booleans unless they are quoted.
const YES: [&str; 8] = ["y", "Y", "yes", "Yes", "YES", "on", "On", "ON"];
const NO: [&str; 8] = ["n", "N", "no", "No", "NO", "off", "Off", "OFF"];

impl Evaluator<'_> {
    /// `None` if it is another function, or the path is not spelled out, or the file cannot be had.
    pub(super) fn document(&mut self, function: &str, arguments: &[Term]) -> Option<Term> {
        let decode = match (function, arguments) {
            ("fileset", [folder, pattern]) => {
                let names = self.data.matching(folder.as_text()?, pattern.as_text()?)?;
                return Some(Term::of(Operation::Set, Vec::from_iter(names.iter().map(|name| Term::text(name)))));
            }
            ("jsondecode", [_]) => json,
            ("yamldecode", [_]) => yaml,
            ("csvdecode", [_]) => csv,
            _ => return None,
        };
        let Some(("file", [path])) = arguments[0].as_call() else { return decode(arguments[0].as_text()?) };
        let (data, path) = (&self.data, path.as_text()?);
        self.documents.entry([function, path].map(Text::from)).or_insert_with(|| decode(&data.text(path)?)).clone()
    }
}

fn json(text: &str) -> Option<Term> {
    Decoder::default().decode(text).ok().map(|value| Term::known(&value))
}

fn csv(text: &str) -> Option<Term> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let names: Vec<Text> = reader.headers().ok()?.iter().map(Text::from).collect();
    let row = |row: csv::StringRecord| Term::map(names.iter().cloned().zip(row.iter().map(Term::text)));
    reader.records().map(|own| own.ok().map(row)).collect::<Option<Vec<Term>>>().map(Term::list)
}

fn yaml(text: &str) -> Option<Term> {
    let mut document: Yaml = serde_norway::from_str(text).ok()?;
    document.apply_merge().ok()?;
    from_yaml(&document, text)
}

fn from_yaml(node: &Yaml, source: &str) -> Option<Term> {
    Some(match node {
        Yaml::Null => Term::null(),
        Yaml::Bool(flag) => Term::flag(*flag),
        Yaml::Number(number) => Term::known(&Value::number(&number.to_string())),
        Yaml::String(text) => scalar(text, source),
        Yaml::Sequence(items) => {
            Term::list(items.iter().map(|item| from_yaml(item, source)).collect::<Option<Vec<Term>>>()?)
        }
        Yaml::Mapping(entries) => {
            let entry = |(key, value)| Some((from_yaml(key, source)?.as_text()?.into(), from_yaml(value, source)?));
            Term::map(entries.iter().map(entry).collect::<Option<Vec<(Text, Term)>>>()?)
        }
        Yaml::Tagged(_) => return None,
    })
}

/// The parser reads YAML 1.2 and forgets quotes. A bare date or `007` is something else to the engines, so it stays open.
fn scalar(text: &str, source: &str) -> Term {
    let flag = [true, false].into_iter().find(|flag| if *flag { YES } else { NO }.contains(&text));
    if flag.is_none() && !may_be_number_or_date(text) {
        return Term::text(text);
    }
    let is_word = |character: char| character.is_alphanumeric() || "_-./".contains(character);
    let surroundings = source.match_indices(text).map(|(at, _)| {
        [source[..at].chars().next_back(), source[at + text.len()..].chars().next()].map(|own| own.unwrap_or(' '))
    });
    let whole = surroundings.filter(|ends| !ends.iter().copied().any(is_word));
    let (quoted, bare): (Vec<[char; 2]>, Vec<[char; 2]>) =
        whole.partition(|ends| matches!(ends, ['"', '"'] | ['\'', '\'']));
    match flag {
        _ if bare.is_empty() => Term::text(text),
        Some(flag) if quoted.is_empty() => Term::flag(flag),
        _ => Term::call("yaml", [Term::text(text)]),
    }
}

fn may_be_number_or_date(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+']);
    let is_date = text.split_at_checked(4).is_some_and(|(year, rest)| {
        year.bytes().all(|own| own.is_ascii_digit()) && rest.starts_with('-') && rest.matches('-').count() >= 2
    });
    is_date || digits.starts_with(|own: char| own.is_ascii_digit()) && digits.replace('_', "").parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(term: Option<Term>) -> Option<u64> {
        term.map(|own| own.shape())
    }

    #[test]
    fn yaml_is_read_as_the_engines_read_it() {
        for (text, expected) in [
            ("a: yes\nb: 'no'\nc: 1.50", r#"{"a":true,"b":"no","c":1.5}"#),
            ("no: north\n7: [x, ~]", r#"{"false":"north","7":["x",null]}"#),
            ("a: &a {x: 1}\nb: {<<: *a, z: \"012\"}", r#"{"a":{"x":1},"b":{"x":1,"z":"012"}}"#),
        ] {
            assert_eq!(shape(yaml(text)), shape(json(expected)), "{text}");
        }
    }

    #[test]
    fn what_the_engines_would_respell_makes_no_key() {
        for text in ["[007]", "[2024-05-01]", "[1_000]", "[no, 'no']"] {
            assert!(yaml(text).unwrap().items().unwrap()[0].as_text().is_none(), "{text}");
        }
        assert_eq!([yaml("007: bond"), yaml("a: !Ref b"), yaml("a: [")].map(shape), [None; 3]);
    }

    #[test]
    fn a_table_is_a_list_of_its_rows() {
        let expected = json(r#"[{"name":"a,b","port":"80"}]"#);
        assert_eq!(shape(csv("name,port\r\n\"a,b\",80\r\n")), shape(expected));
        assert_eq!(shape(csv("name,port\nshort\n")), None);
    }
}
