//! The user's arguments for `plan`: those after `--`, and those in `TF_CLI_ARGS`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{EngineError, Selection};
use crate::plan::PlanKind;
use crate::value::{Secrets, Value};

/// The flags whose value may come as the next argument.
const TAKE_A_VALUE: [&str; 8] = ["var", "var-file", "target", "exclude", "replace", "out", "state", "lock-timeout"];
/// Set for everyday use, these would upgrade providers, move the state or hide the errors.
const DROPPED_FROM_ENVIRONMENT: [(&str, &[&str]); 2] =
    [("TF_CLI_ARGS_init", &["upgrade", "migrate-state", "force-copy", "reconfigure"]), ("TF_CLI_ARGS_plan", &["json"])];

#[derive(Clone, Default)]
pub(crate) struct PlanArguments {
    given: Vec<OsString>,
    /// The engine reads these by itself, ahead of the given ones.
    from_environment: Vec<OsString>,
    /// The values for `-backend-config`, kept only so that errors can mask them.
    backend_settings: Vec<String>,
}

struct Flag {
    name: String,
    value: Option<String>,
}

impl PlanArguments {
    pub(crate) fn new(given: Vec<OsString>) -> Result<Self, EngineError> {
        if let Some(flag) = flags(&given).find(|flag| flag.name == "out" || flag.name == "json") {
            return Err(EngineError::ReservedArgument(format!("-{}", flag.name)));
        }
        let from_environment = ["TF_CLI_ARGS", "TF_CLI_ARGS_plan"].into_iter().flat_map(words_in).map(Into::into);
        Ok(Self { given, from_environment: from_environment.collect(), backend_settings: Vec::new() })
    }

    /// Arguments that Terragrunt passes by itself. tfmoved only reads them.
    pub(super) fn of_words(given: Vec<OsString>) -> Self {
        Self { given, ..Self::default() }
    }

    /// An environment's variable files come first, so that the command line overrules them.
    pub(crate) fn with(&self, selection: &Selection) -> Self {
        let files = selection.var_files.iter().map(|file| path_flag("var-file", file));
        Self {
            given: files.chain(self.given.iter().cloned()).collect(),
            from_environment: self.from_environment.clone(),
            backend_settings: selection.backend.iter().flat_map(|backend| backend.settings.clone()).collect(),
        }
    }

    pub(super) fn given(&self) -> &[OsString] {
        &self.given
    }

    /// The variables alone, which module sources and OpenTofu's encryption need in other commands too.
    pub(super) fn variables(&self) -> Vec<String> {
        let variables = self.flags().filter(|flag| flag.name == "var" || flag.name == "var-file");
        variables.filter_map(|flag| Some(format!("-{}={}", flag.name, flag.value?))).collect()
    }

    fn values(&self, name: &str) -> impl Iterator<Item = String> {
        self.flags().filter(move |flag| flag.name == name).filter_map(|flag| flag.value)
    }

    pub(super) fn var_files(&self) -> Vec<PathBuf> {
        self.values("var-file").map(PathBuf::from).collect()
    }

    /// Each `-var`, as its name and its value.
    pub(super) fn assignments(&self) -> impl Iterator<Item = (String, String)> {
        self.values("var").filter_map(|text| text.split_once('=').map(|(name, value)| (name.into(), value.into())))
    }

    /// `-state`, which only the local backend heeds.
    pub(super) fn state_path(&self) -> Option<PathBuf> {
        self.values("state").last().map(PathBuf::from)
    }

    pub(super) fn lock_timeout(&self) -> Option<String> {
        self.values("lock-timeout").last().map(|value| format!("-lock-timeout={value}"))
    }

    /// What the flags make of the plan, which its JSON does not always show.
    pub(super) fn plan_kind(&self) -> Option<PlanKind> {
        let is_on = |name: &str| {
            let last = self.flags().filter(|flag| flag.name == name).last();
            last.is_some_and(|flag| !matches!(flag.value.as_deref(), Some("false" | "0")))
        };
        if is_on("destroy") {
            Some(PlanKind::Destroy)
        } else if is_on("refresh-only") {
            Some(PlanKind::RefreshOnly)
        } else {
            ["target", "exclude", "target-file", "exclude-file"].into_iter().any(is_on).then_some(PlanKind::Partial)
        }
    }

    /// What to mask in errors, since Terragrunt's repeat the command line. Without a plan, only names tell secrets.
    pub(super) fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        let variables = self.flags().filter(|flag| flag.name == "var").filter_map(|flag| flag.value);
        for assignment in variables.chain(self.backend_settings.iter().cloned()) {
            if let Some((name, value)) = assignment.split_once('=') {
                secrets.add_if_named_like_one(name, value);
                secrets.add(&Value::text(&assignment));
            }
        }
        for (name, value) in std::env::vars_os() {
            secrets.add_if_named_like_one(&name.to_string_lossy(), &value.to_string_lossy());
        }
        secrets
    }

    fn flags(&self) -> impl Iterator<Item = Flag> {
        flags(&self.from_environment).chain(flags(&self.given))
    }
}

/// The `TF_CLI_ARGS_*` variables that hold a flag which tfmoved must not run with, without it.
pub(super) fn environment_overrides() -> impl Iterator<Item = (&'static str, String)> {
    DROPPED_FROM_ENVIRONMENT.into_iter().filter_map(|(variable, dropped)| {
        let words = words_in(variable);
        let is_kept = |word: &&str| Flag::parse(word).is_none_or(|flag| !dropped.contains(&flag.name.as_str()));
        let kept: Vec<&str> = words.iter().map(String::as_str).filter(is_kept).collect();
        (kept.len() < words.len()).then(|| (variable, shlex::try_join(kept).unwrap_or_default()))
    })
}

/// `-name=path`, for a path that need not be Unicode.
pub(super) fn path_flag(name: &str, path: &Path) -> OsString {
    let mut flag = OsString::from(format!("-{name}="));
    flag.push(path);
    flag
}

fn words_in(variable: &str) -> Vec<String> {
    std::env::var(variable).ok().and_then(|text| shlex::split(&text)).unwrap_or_default()
}

fn flags(arguments: &[OsString]) -> impl Iterator<Item = Flag> {
    let mut words = arguments.iter().map(|argument| argument.to_string_lossy());
    std::iter::from_fn(move || {
        let mut flag = words.find_map(|word| Flag::parse(&word))?;
        if flag.value.is_none() && TAKE_A_VALUE.contains(&flag.name.as_str()) {
            flag.value = words.next().map(Into::into);
        }
        Some(flag)
    })
}

impl Flag {
    fn parse(word: &str) -> Option<Self> {
        let word = word.strip_prefix('-')?.trim_start_matches('-');
        let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        Some(Self { name: name.to_owned(), value: value.map(Into::into) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn given(words: &[&str]) -> PlanArguments {
        PlanArguments::of_words(words.iter().map(Into::into).collect())
    }

    #[test]
    fn flags_say_what_kind_of_plan_it_is() {
        assert_eq!(given(&["--target", "a.b"]).plan_kind(), Some(PlanKind::Partial));
        assert_eq!(given(&["-exclude=a.b", "-destroy"]).plan_kind(), Some(PlanKind::Destroy));
        assert_eq!(given(&["-refresh-only"]).plan_kind(), Some(PlanKind::RefreshOnly));
        assert_eq!(given(&["-destroy", "-destroy=false", "-refresh=false"]).plan_kind(), None);
        assert_eq!(given(&["-var", "-destroy"]).plan_kind(), None);
    }

    #[test]
    fn variables_are_picked_out_in_either_spelling() {
        let arguments = given(&["-var", "a=b=c", "-lock=false", "--var-file=x.tfvars"]);
        assert_eq!(arguments.variables(), ["-var=a=b=c", "-var-file=x.tfvars"]);
    }
}
