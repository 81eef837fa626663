//! The functions that cut texts up, for texts that the code spells out. `None` means that the result is not worked out.

use regex_lite::{Captures, Regex, RegexBuilder};

use super::term::Term;

/// Names are short, and these bound the work on anything else.
const MAX_TEXT_BYTES: usize = 1024;
const MAX_PATTERN_BYTES: usize = 1 << 16;

pub(super) fn call(function: &str, arguments: &[Term]) -> Option<Term> {
    // The engines count grapheme clusters, and their patterns know Unicode.
    let is_plain = |text: &&str| text.len() <= MAX_TEXT_BYTES && text.is_ascii();
    let texts: Vec<&str> = arguments.iter().map(|own| own.as_text().filter(is_plain)).collect::<Option<_>>()?;
    match (function, texts.as_slice()) {
        ("trimprefix", [text, prefix]) => Some(Term::text(text.strip_prefix(prefix).unwrap_or(text))),
        ("trimsuffix", [text, suffix]) => Some(Term::text(text.strip_suffix(suffix).unwrap_or(text))),
        ("trim", [text, cut]) => Some(Term::text(text.trim_matches(|own| cut.contains(own)))),
        ("basename", [path]) => path.rsplit('/').next().filter(|own| !own.is_empty()).map(Term::text),
        ("dirname", [path]) if !path.starts_with(['.', '/']) => {
            Some(Term::text(path.rsplit_once('/').map_or(".", |(folder, _)| folder)))
        }
        ("startswith", [text, prefix]) => Some(Term::flag(text.starts_with(prefix))),
        ("endswith", [text, suffix]) => Some(Term::flag(text.ends_with(suffix))),
        ("substr", [text, offset, length]) => {
            substring(text, offset.parse().ok()?, length.parse().ok()?).map(Term::text)
        }
        ("replace", [text, wanted, other]) => replaced(text, wanted, other).map(|own| Term::text(&own)),
        ("regex", [pattern, text]) => {
            let pattern = compiled(pattern)?;
            found(&pattern, &pattern.captures(text)?)
        }
        ("regexall", [pattern, text]) => {
            let pattern = compiled(pattern)?;
            pattern.captures_iter(text).map(|own| found(&pattern, &own)).collect::<Option<Vec<Term>>>().map(Term::list)
        }
        _ => None,
    }
}

/// A negative offset counts from the end, and a negative length takes the rest.
fn substring(text: &str, offset: isize, length: isize) -> Option<&str> {
    let start = if offset < 0 { text.len().checked_add_signed(offset)? } else { offset.unsigned_abs() };
    let rest = text.get(start..)?;
    Some(usize::try_from(length).ok().and_then(|length| rest.get(..length)).unwrap_or(rest))
}

fn replaced(text: &str, wanted: &str, other: &str) -> Option<String> {
    match wanted.strip_prefix('/').and_then(|own| own.strip_suffix('/')) {
        Some(pattern) => Some(compiled(pattern)?.replace_all(text, other).into_owned()),
        None => Some(text.replace(wanted, other)),
    }
}

/// To the engines `\<` and `\>` are those characters, and here they would be the ends of a word.
fn compiled(pattern: &str) -> Option<Regex> {
    let is_read_alike = !pattern.contains("\\<") && !pattern.contains("\\>");
    is_read_alike.then(|| RegexBuilder::new(pattern).size_limit(MAX_PATTERN_BYTES).build().ok())?
}

/// The match, or a list of its groups, or a map of them if they have names.
fn found(pattern: &Regex, captures: &Captures<'_>) -> Option<Term> {
    let groups = captures.iter().skip(1).map(|group| group.map_or_else(Term::null, |own| Term::text(own.as_str())));
    let names: Vec<&str> = pattern.capture_names().flatten().collect();
    match (captures.len() - 1, names.len()) {
        (0, _) => Some(Term::text(&captures[0])),
        (_, 0) => Some(Term::list(groups)),
        (all, named) => (all == named).then(|| Term::map(names.into_iter().map(Into::into).zip(groups))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result(function: &str, arguments: &[&str]) -> Option<u64> {
        call(function, &Vec::from_iter(arguments.iter().map(|own| Term::text(own)))).map(|own| own.shape())
    }

    #[test]
    fn texts_are_cut_as_the_engines_cut_them() {
        let list = |items: &[&str]| Term::list(items.iter().map(|own| Term::text(own)));
        for (function, arguments, expected) in [
            ("substr", &["storage", "1", "3"][..], Term::text("tor")),
            ("substr", &["storage", "-3", "-1"], Term::text("age")),
            ("substr", &["storage", "4", "20"], Term::text("age")),
            ("trim", &["-_logs-", "_-"], Term::text("logs")),
            ("trimprefix", &["a-a-logs", "a-"], Term::text("a-logs")),
            ("basename", &["teams/eu/ops.yaml"], Term::text("ops.yaml")),
            ("dirname", &["teams/eu/ops.yaml"], Term::text("teams/eu")),
            ("replace", &["a.b.c", ".", "-"], Term::text("a-b-c")),
            ("replace", &["web-01", "/([a-z]+)-([0-9]+)/", "$2-$1"], Term::text("01-web")),
            ("regex", &["([a-z]+)-([0-9]+)", "web-01"], list(&["web", "01"])),
            ("regex", &["(?P<n>[0-9]+)", "web-01"], Term::map([("n".into(), Term::text("01"))])),
            ("regexall", &["[a-z]+", "eu-north-1"], list(&["eu", "north"])),
        ] {
            assert_eq!(result(function, arguments), Some(expected.shape()), "{function} {arguments:?}");
        }
    }

    #[test]
    fn what_the_engines_may_read_otherwise_is_left_open() {
        assert_eq!(result("substr", &["e\u{301}cole", "0", "1"]), None);
        assert_eq!(result("regexall", &["\\<", "a<b"]), None);
        assert_eq!(result("regex", &["(", "a"]), None);
    }
}
