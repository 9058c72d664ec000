//! Finds the files of a folder, and pairs each with the picture that it should match.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use goldraster_base::files::{extension, is_taken};
use goldraster_base::{Error, Image, Result};
use goldraster_judge::paths::{files_under, name_of, with_suffix};
use goldraster_judge::{OpenedCase, TestCase};

use crate::scene::{Overrides, Scene};

const GOLDEN_KINDS: &[&str] = &["png", "exr"];
/// A JPEG cannot be judged, but is found so that its test can say why.
const SHOT_KINDS: &[&str] = &["exr", "png", "bmp", "jpg", "jpeg"];

/// The tests that a folder holds, in the order of their names.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::{Judge, Overrides, Suite};
///
/// let suite = Suite::of_scenes("scenes/bake", "golden/bake")?;
/// for case in &suite.cases {
///     let verdict = Judge::new().test(case, &Overrides::new())?;
///     assert!(!verdict.outcome.is_failure(), "{verdict}");
/// }
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suite {
    /// One for each scene and each of its variants.
    pub cases: Vec<Case>,
    /// The goldens that belong to no scene.
    pub orphans: Vec<PathBuf>,
}

/// One test: a scene, and the golden that it should match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// Its place in the folder, such as `rooms/hall`, or `rooms/hall@night` for a variant.
    pub name: String,
    /// The scene file.
    pub source: PathBuf,
    /// The scene's variant, if this is one.
    pub variant: Option<String>,
    /// The picture that it should match, which may be missing.
    pub golden: PathBuf,
}

impl Suite {
    /// Every `.toml` file under `scenes`, with the `.png` of the same relative name under
    /// `goldens`; or the `.exr`, if there is one. Hidden files and folders are left out.
    ///
    /// A folder with no scenes is an error. A broken scene is not: it fails when it is drawn.
    pub fn of_scenes(scenes: impl AsRef<Path>, goldens: impl AsRef<Path>) -> Result<Self> {
        Self::of_kinds(scenes.as_ref(), &["toml"], goldens.as_ref())
    }

    /// The same for the files that have any of these endings. Only a scene has variants.
    #[doc(hidden)]
    pub fn of_kinds(scenes: &Path, kinds: &[&str], goldens: &Path) -> Result<Self> {
        let mut cases = Vec::new();
        let mut unreadable = Vec::new();
        for file in files_under(scenes, kinds)? {
            let case = |variant| Case::of_scene(scenes, &file, variant, goldens);
            cases.push(case(None));
            if extension(&file) != "toml" {
                continue;
            }
            match Scene::variants(scenes.join(&file)) {
                Ok(variants) => cases.extend(variants.into_iter().map(Some).map(case)),
                Err(_) => unreadable.push(format!("{}@", case(None).name)),
            }
        }
        if cases.is_empty() {
            let error = Error::new("there are no scenes in this folder").in_file(scenes);
            return Err(error.help("a scene is a `.toml` file"));
        }
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        refuse_twins(&cases)?;

        let files = goldens.exists().then(|| files_under(goldens, GOLDEN_KINDS)).transpose()?;
        let used: BTreeSet<_> = cases.iter().map(|case| &case.golden).collect();
        // A broken scene may well have variants, so their goldens are not called orphans.
        let may_be_used = |file: &Path| unreadable.iter().any(|at| name_of(file).starts_with(at));
        let files = files.into_iter().flatten().filter(|file| !may_be_used(file));
        let orphans = files.map(|file| goldens.join(file)).filter(|file| !used.contains(file));
        Ok(Self { orphans: orphans.collect(), cases })
    }

    /// Like [`of_scenes`](Self::of_scenes), with a game's screenshots in place of the goldens: for
    /// each scene, the `.exr`, `.png` or `.bmp` of the same relative name under `shots`.
    pub fn of_shots(scenes: impl AsRef<Path>, shots: impl AsRef<Path>) -> Result<Self> {
        Self::of_scenes(scenes, &shots)?.with_shots(shots.as_ref())
    }

    /// Gives each case a screenshot in place of its golden.
    #[doc(hidden)]
    pub fn with_shots(self, shots: &Path) -> Result<Self> {
        let mut files: Vec<_> = files_under(shots, SHOT_KINDS)?.into_iter().collect();
        files.sort_by_key(|file| SHOT_KINDS.iter().position(|kind| extension(file) == *kind));
        // The best kind comes last, and so stays.
        let mut by_name: HashMap<_, _> =
            files.iter().rev().map(|file| (name_of(&file.with_extension("")), file)).collect();
        let mut cases = self.cases;
        for case in &mut cases {
            let missing = || with_suffix(Path::new(&case.name), ".png");
            case.golden = shots.join(by_name.remove(&case.name).cloned().unwrap_or_else(missing));
        }
        let used: BTreeSet<_> = cases.iter().map(|case| &case.golden).collect();
        let orphans = files.iter().map(|file| shots.join(file)).filter(|file| !used.contains(file));
        Ok(Self { orphans: orphans.collect(), cases })
    }
}

impl Case {
    /// The test of the scene whose place under `scenes` is `file`.
    pub fn of_scene(scenes: &Path, file: &Path, variant: Option<String>, goldens: &Path) -> Self {
        let suffix = variant.as_ref().map(|variant| format!("@{variant}")).unwrap_or_default();
        let stem = with_suffix(&file.with_extension(""), &suffix);
        let [png, exr] = [".png", ".exr"].map(|kind| with_suffix(&goldens.join(&stem), kind));
        let golden = if is_taken(&exr) { exr } else { png };
        Self { name: name_of(&stem), source: scenes.join(file), variant, golden }
    }

    /// Draws the scene, in its variant, with `overrides` on top.
    pub fn render(&self, overrides: &Overrides) -> Result<Image> {
        self.open(overrides)?.frame.render()
    }

    /// The files that the scene reads, as far as they can be found if it is broken.
    #[doc(hidden)]
    pub fn inputs(&self, overrides: &Overrides) -> Vec<PathBuf> {
        if extension(&self.source) == "grc" {
            return vec![self.source.clone()];
        }
        let mut files = Vec::new();
        let scene = Scene::open_noting_files(&self.source, &self.overrides(overrides), &mut files);
        scene.map_or(files, |scene| scene.inputs())
    }

    fn overrides(&self, overrides: &Overrides) -> Overrides {
        self.variant.iter().fold(overrides.clone(), Overrides::variant)
    }
}

impl TestCase for Case {
    type Options = Overrides;
    type Frame = Scene;

    fn name(&self) -> &str {
        &self.name
    }

    fn picture(&self) -> &Path {
        &self.golden
    }

    fn open(&self, overrides: &Overrides) -> Result<OpenedCase<Scene>> {
        let scene = Scene::open_with(&self.source, &self.overrides(overrides))?;
        Ok(OpenedCase {
            files: scene.files().into(),
            warnings: scene.warnings().into(),
            frame: scene,
        })
    }
}

/// `hall@night.toml` and the variant `night` of `hall.toml` would overwrite each other's golden.
fn refuse_twins(sorted: &[Case]) -> Result<()> {
    let Some([a, b]) = sorted.windows(2).find(|pair| pair[0].golden == pair[1].golden) else {
        return Ok(());
    };
    let [a, b, golden] = [&a.source, &b.source, &a.golden].map(|path| path.display());
    Err(Error::new(format!("{a} and {b} both need the golden {golden}")).help("rename one of them"))
}
