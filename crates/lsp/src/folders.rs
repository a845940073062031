//! The workspace folders that the editor has open, each with a database of its own.

use std::path::{Path, PathBuf};

use ide::{Workspace, WorkspaceOptions};
use lsp_types::Uri;

use crate::uri;

/// Called with each new workspace. What it returns lives as long as the folder is open.
pub(crate) type OnOpen = Box<dyn Fn(&Workspace) -> Box<dyn Send>>;

pub(crate) struct Folders {
    open: Vec<(Folder, Box<dyn Send>)>,
    on_open: OnOpen,
}

#[derive(Clone)]
pub(crate) struct Folder {
    /// The root as the editor knows it, which may be through a symbolic link.
    pub(crate) path: PathBuf,
    pub(crate) workspace: Workspace,
}

impl Folders {
    pub(crate) fn new(on_open: OnOpen) -> Folders {
        Folders { open: Vec::new(), on_open }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Folder> {
        self.open.iter().map(|(folder, _)| folder)
    }

    /// `Ok(None)` if the folder is open already. An error is a line for the user.
    pub(crate) fn open(&mut self, uri: &Uri) -> Result<Option<Folder>, String> {
        let path = uri::to_path(uri).ok_or_else(|| format!("{} is not on disk", uri.as_str()))?;
        let root = uri::real_path(uri);
        if self.iter().any(|open| Some(open.workspace.root()) == root.as_deref()) {
            return Ok(None);
        }
        let workspace = Workspace::open(&path, &WorkspaceOptions::default())
            .map_err(|error| error.to_string())?;
        let guard = (self.on_open)(&workspace);
        let folder = Folder { path, workspace };
        self.open.push((folder.clone(), guard));
        Ok(Some(folder))
    }

    pub(crate) fn close(&mut self, uri: &Uri) -> Option<Folder> {
        let path = uri::to_path(uri)?;
        let index = self.iter().position(|folder| folder.path == path)?;
        Some(self.open.remove(index).0)
    }

    /// Makes every folder that holds the file see `text` in it, or with `None` what is on disk.
    pub(crate) fn set_overlay(&self, file: &Path, text: Option<&str>) {
        for folder in self.iter() {
            match (folder.relative(file), text) {
                (Some(path), Some(text)) => folder.workspace.set_overlay(&path, text),
                (Some(path), None) => folder.workspace.clear_overlay(&path),
                (None, _) => {}
            }
        }
    }
}

impl Folder {
    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The engine's path of a file in this folder. `file` has no symbolic link in it.
    pub(crate) fn relative(&self, file: &Path) -> Option<String> {
        let parts = file.strip_prefix(self.workspace.root()).ok()?.iter().map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }
}
