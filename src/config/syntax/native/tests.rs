use super::*;
use crate::config::expr::Access;

/// With every operation in brackets.
fn brief(expression: &Expr) -> String {
    let all = |parts: &[Expr]| parts.iter().map(brief).collect::<Vec<_>>().join(" ");
    fn path(accesses: &[Access]) -> String {
        let step = |access: &Access| match access {
            Access::Attribute(name) => format!(".{name}"),
            Access::Index(index) => format!("[{}]", brief(index)),
            Access::Splat(inner) => format!("*({})", path(inner)),
        };
        accesses.iter().map(step).collect()
    }
    match expression {
        Expr::Literal(value) => {
            value.as_str().map_or(value.scalar().unwrap_or("null").into(), |text| format!("{text:?}"))
        }
        Expr::Word(word) => word.to_string(),
        Expr::List(items) => format!("[{}]", all(items)),
        Expr::Object(entries) => {
            format!("{{{}}}", all(&entries.iter().cloned().flat_map(<[Expr; 2]>::from).collect::<Vec<_>>()))
        }
        Expr::Template(parts) => format!("<{}>", all(parts)),
        Expr::Traverse(base, accesses) => brief(base) + &path(accesses),
        Expr::Call { function, arguments, expands_last } => format!("{function}({} {expands_last})", all(arguments)),
        Expr::Conditional(parts) => format!("(? {})", all(&**parts)),
        Expr::Not(operand) => format!("!{}", brief(operand)),
        Expr::Binary(operator, operands) => format!("({operator:?} {})", all(&**operands)),
        Expr::For(each) => format!("(for {} {} {})", brief(&each.collection), brief(&each.value), each.groups),
        Expr::Opaque(parts) | Expr::Mentions(parts) => format!("?({})", all(parts)),
    }
}

fn argument(text: &str) -> Result<String, SyntaxError> {
    parse(&format!("a = {text}\n")).map(|body| brief(&body.attributes["a"]))
}

#[test]
fn expressions_bind_as_in_the_engines() {
    for (text, tree) in [
        ("a - 1 - b-c * -2.50", "(Minus (Minus a 1) (Mul b-c -2.5))"),
        ("!a.b || c && d == e < f", "(Or !a.b (And c (Eq d (Less e f))))"),
        ("a ? b ? 1 : 2 : c ? 3 : 4", "(? a (? b 1 2) (? c 3 4))"),
        ("a.*.b.0[1].c", "a*(.b[0])[1].c"),
        ("a[*].b[1][ * ].c", "a*(.b[1]*(.c))"),
        ("f(a, # why\n b...)", "f(a b true)"),
        ("provider::aws::arn_parse(a).region", "provider::aws::arn_parse(a false).region"),
        ("{ for = 1, null : 2\n (k) = 3, k = 4, k = 5, }", r#"{"for" 1 "null" 2 k 3 "k" 4 "k" 5}"#),
        ("{\n for k, v in {} :\n k => v\n .id\n / 2...\n if k\n}", "(for {} (Div v.id 2) true)"),
        (r#""a\"\u00e9$${x}%%{y}$ ${ "}" }${b}""#, r#"<"a\"é${x}%{y}$ " "}" b>"#),
        (r#""${a}""#, "a"),
        (r#""%{ if a ~}x${b}%{ else }y%{ endif }""#, r#"?(if(a false) "x" b else( false) "y" endif( false))"#),
        ("<<-E\n    x \\n\n\n      ${a}\n    Ey\n  E", r#"<"x \\n\n\n  " a "\nEy\n">"#),
        ("[<<E\n \"x\nE\n, 1]", r#"[" \"x\n" 1]"#),
    ] {
        for line_end in ["\n", "\r\n"] {
            assert_eq!(argument(&text.replace('\n', line_end)).as_deref(), Ok(tree), "{text}");
        }
    }
}

#[test]
fn an_error_gives_its_place() {
    for (text, line, column) in [
        ("1 +\n2", 1, 8),
        ("\"é", 1, 7),
        ("{ a = 1 b = 2 }", 1, 13),
        ("1\na = 2", 2, 1),
        ("<<E\nx", 3, 1),
        ("1\n}", 2, 1),
    ] {
        assert_eq!(argument(text), Err(SyntaxError::Invalid { line, column }), "{text}");
    }
}

#[test]
fn long_chains_parse_and_deep_nesting_is_an_error() {
    for chain in ["a == 1 ? 1 : ", "a + ", "a || "] {
        assert!([70, 50_000].iter().all(|length| argument(&(chain.repeat(*length) + "0")).is_ok()), "{chain}");
    }
    for opening in ["(", "[", "{a=", "\"${", "!", "-", "f(", "a[", "a?"] {
        assert!(argument(&opening.repeat(50_000)).is_err(), "{opening}");
    }
}

#[test]
fn chains_inside_chains_stay_shallow_and_keep_their_references() {
    for (before, after) in [(String::new(), " + 1".repeat(120)), ("true ? 1 : ".repeat(120), String::new())] {
        let text = (0..60).fold("a".to_owned(), |inner, _| format!("({before}{inner}{after})"));
        let (expression, mut words) = (parse_expression(&text).unwrap(), 0);
        assert!(expression.height() <= cursor::MAX_DEPTH + 60);
        expression.walk(&mut |part| words += usize::from(matches!(part, Expr::Word(_))));
        assert_eq!(words, 1);
    }
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn no_text_makes_it_panic(text in r#"(a|é|for |in |if |E|<<-?|[ \n\r]|[-=:,.*?!"\\$%~#/(){}\[\]0u]){0,40}"#) {
        let _ = (argument(&text), parse(&text).is_ok(), parse_template(&text));
    }
}
