//! Just enough HCL to write what a person would.

use std::fmt;

#[derive(Clone, Debug)]
pub enum Expression {
    /// The inside of a quoted string, which may hold interpolations.
    Text(String),
    Code(String),
}

impl Expression {
    pub fn text(text: impl fmt::Display) -> Self {
        Self::Text(text.to_string())
    }

    pub fn code(code: impl fmt::Display) -> Self {
        Self::Code(code.to_string())
    }

    pub fn object(fields: &[(String, Self)]) -> Self {
        let fields: Vec<_> = fields.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        Self::Code(format!("{{ {} }}", fields.join(", ")))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Code(format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")))
    }

    /// This as the argument of a function.
    pub fn through(&self, function: &str) -> Self {
        Self::Code(format!("{function}({self})"))
    }

    /// This as part of a quoted string.
    pub fn interpolated(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Code(code) => format!("${{{code}}}"),
        }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => write!(formatter, "\"{text}\""),
            Self::Code(code) => formatter.write_str(code),
        }
    }
}

pub struct Block {
    header: String,
    arguments: Vec<(String, Expression)>,
    blocks: Vec<Block>,
}

impl Block {
    pub fn new(keyword: &str, labels: &[&str]) -> Self {
        let header = labels.iter().fold(keyword.to_owned(), |header, label| format!("{header} \"{label}\""));
        Self { header, arguments: Vec::new(), blocks: Vec::new() }
    }

    pub fn with(self, name: &str, value: Expression) -> Self {
        self.with_all([(name, value)])
    }

    pub fn with_all(mut self, arguments: impl IntoIterator<Item = (impl Into<String>, Expression)>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|(name, value)| (name.into(), value)));
        self
    }

    pub fn holding(mut self, block: Self) -> Self {
        self.blocks.push(block);
        self
    }
}

impl fmt::Display for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.arguments.is_empty() && self.blocks.is_empty() {
            return writeln!(formatter, "{} {{}}", self.header);
        }
        writeln!(formatter, "{} {{", self.header)?;
        let width = self.arguments.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        for (name, value) in &self.arguments {
            writeln!(formatter, "  {name:width$} = {value}")?;
        }
        for block in &self.blocks {
            block.to_string().lines().try_for_each(|line| writeln!(formatter, "  {line}"))?;
        }
        writeln!(formatter, "}}")
    }
}

/// The code of one module.
#[derive(Default)]
pub struct Code {
    pub variables: Vec<Block>,
    pub locals: Vec<(String, Expression)>,
    pub blocks: Vec<Block>,
    pub outputs: Vec<Block>,
}

impl Code {
    /// The name and text of each file that is not empty.
    pub fn files(mut self) -> impl Iterator<Item = (&'static str, String)> {
        if !self.locals.is_empty() {
            self.blocks.insert(0, Block::new("locals", &[]).with_all(self.locals));
        }
        [("variables.tf", self.variables), ("main.tf", self.blocks), ("outputs.tf", self.outputs)]
            .into_iter()
            .filter(|(_, blocks)| !blocks.is_empty())
            .map(|(name, blocks)| (name, blocks.iter().map(Block::to_string).collect::<Vec<_>>().join("\n")))
    }
}
