//! Copying state without allocating.

/// Declares a struct of running state whose `clone_from` reuses every buffer, which the derived one does not.
macro_rules! reusing_clone {
    ($(#[$meta:meta])* $vis:vis struct $name:ident $(<$param:ident>)? {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty),+ $(,)?
    }) => {
        $(#[$meta])*
        $vis struct $name $(<$param>)? {
            $($(#[$field_meta])* $field_vis $field: $type),+
        }

        impl $(<$param: Clone>)? Clone for $name $(<$param>)? {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)+
            }
        }
    };
}
pub(crate) use reusing_clone;
