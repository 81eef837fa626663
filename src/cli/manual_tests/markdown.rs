//! The parts of a page that the checks look at.

pub(super) struct Page<'t> {
    /// Each fenced block's language and text.
    pub(super) blocks: Vec<(&'t str, &'t str)>,
    prose: String,
}

impl<'t> Page<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        Self { blocks: blocks.collect(), prose: text.split("```").step_by(2).collect() }
    }

    pub(super) fn inline_code(&self) -> impl Iterator<Item = String> {
        self.prose.split('`').skip(1).step_by(2).map(|code| code.replace('\n', " ").replace("\\|", "|"))
    }

    /// The targets of links and images.
    pub(super) fn links(&self) -> Vec<&str> {
        self.prose.split('`').step_by(2).flat_map(link_targets).collect()
    }

    /// As GitHub derives them from the headings.
    pub(super) fn anchors(&self) -> impl Iterator<Item = String> {
        let headings = self.prose.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
        let is_dropped = |letter: char| !letter.is_alphanumeric() && !"-_ ".contains(letter);
        headings.map(move |(_, title)| title.to_lowercase().replace(is_dropped, "").replace(' ', "-"))
    }
}

pub(super) fn link_targets(text: &str) -> impl Iterator<Item = &str> {
    text.split("](").skip(1).filter_map(|rest| rest.split([')', ' ']).next())
}
