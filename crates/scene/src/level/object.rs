//! What nodes of one kind share: variables, an action, and a way to store extra data.

use std::any::Any;
use std::sync::Arc;

use goldraster_base::{Error, Result};

use super::node::NodeKey;
use super::state::{Level, Load, Object, Save};
use super::variable::Variable;

impl Object {
    /// An object with no variables, and the default action.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares a variable, which has the type of its `default`.
    pub fn variable(mut self, name: impl Into<String>, default: Variable) -> Self {
        self.defaults.insert(name.into(), default);
        self
    }

    /// What a node does when a link sets it off, in place of its `action`. The closure gets the
    /// node's number. The chain goes on only if it [fires](Level::fire) the node.
    pub fn action(
        self,
        action: impl Fn(&mut Level, usize) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { action: Some(Arc::new(action)), ..self }
    }

    /// Gives each node a `T`, which the file keeps as the text of its `data`. A node with no
    /// `data` loads an empty text. If `load` fails, its message becomes a warning, the node has no
    /// `T`, and the text stays in the file.
    pub fn data<T: Any + Send + Sync>(
        self,
        load: impl Fn(&str) -> Result<T, String> + Send + Sync + 'static,
        save: impl Fn(&T) -> String + Send + Sync + 'static,
    ) -> Self {
        let load: Arc<Load> = Arc::new(move |text| Ok(Arc::new(load(text)?)));
        let save: Arc<Save> = Arc::new(move |data| data.downcast_ref().map(&save));
        Self { load: Some(load), save: Some(save), ..self }
    }
}

impl Level {
    /// The extra [data](Object::data) that a node's object loaded.
    pub fn data<'k, T: Any>(&self, node: impl Into<NodeKey<'k>>) -> Result<&T> {
        let node = self.find(node)?;
        self.nodes[node].data.as_ref().and_then(|data| data.downcast_ref()).ok_or_else(|| {
            let title = self.title(node);
            let kind = std::any::type_name::<T>();
            Error::new(format!("{title} has no data of the type `{kind}`"))
                .help("its object must load it: see `Object::data`")
        })
    }

    /// Replaces a node's extra [data](Object::data), which must be of the type that it has.
    pub fn set_data<'k, T: Any + Send + Sync>(
        &mut self,
        node: impl Into<NodeKey<'k>>,
        data: T,
    ) -> Result<()> {
        let node = self.find(node)?;
        self.data::<T>(node)?;
        self.change(node).data = Some(Arc::new(data));
        Ok(())
    }
}
