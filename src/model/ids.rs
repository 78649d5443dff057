//! Typed indices into the model's lists.

pub use index_vec::IndexVec as IdVec;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        $(index_vec::define_index_type! {
            $(#[$doc])*
            pub struct $name = u32;
            // The stated limits keep every list far below this size.
            DISABLE_MAX_INDEX_CHECK = true;
        })*
    };
}

ids! {
    /// A node.
    NodeId,
    /// An instance group.
    GroupId,
    /// An organization.
    OrganizationId,
    /// An inventory.
    InventoryId,
    /// Anything that can be launched, or an approval.
    TemplateId,
    /// What is known beforehand about one job.
    ScriptId,
    /// All jobs that are alike when created.
    ShapeId,
    /// An ordered list of groups.
    RouteId,
    /// Something that running jobs hold and pending jobs wait for.
    LockId,
}

impl GroupId {
    /// The group `default`.
    pub const DEFAULT: Self = Self::from_raw_unchecked(0);
    /// The group `controlplane`.
    pub const CONTROL_PLANE: Self = Self::from_raw_unchecked(1);
}
