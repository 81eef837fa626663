//! Strings as the engines print values: with Go's escapes, and `${` left as it is.

/// The string that `text` starts with, and what follows it.
pub(super) fn unquote(text: &str) -> Option<(String, &str)> {
    let (mut rest, mut string) = (text.strip_prefix('"')?, String::new());
    loop {
        let (plain, tail) = rest.split_at(rest.find(['"', '\\'])?);
        string.push_str(plain);
        let Some(escape) = tail.strip_prefix('\\') else { return Some((string, &tail[1..])) };
        let (letter, tail) = escape.split_at_checked(1)?;
        let (digits, tail) = tail.split_at_checked(match letter {
            "x" => 2,
            "u" => 4,
            "U" => 8,
            _ => 0,
        })?;
        string.push(match letter {
            "a" => '\u{7}',
            "b" => '\u{8}',
            "f" => '\u{c}',
            "n" => '\n',
            "r" => '\r',
            "t" => '\t',
            "v" => '\u{b}',
            "\"" => '"',
            "\\" => '\\',
            _ => char::from_u32(u32::from_str_radix(digits, 16).ok()?)?,
        });
        rest = tail;
    }
}
