#[path = "../../src/tools/raw/request.rs"]
pub mod request;
#[path = "../../src/tools/raw/routes.rs"]
pub mod routes;

pub mod kit {
    pub mod prelude {
        pub use crate::Tier;
        pub use crate::error::{Code, Result, ToolError};
        pub use crate::service::Service;
    }

    pub mod schema {
        pub type Schema = serde_json::Map<String, serde_json::Value>;
    }
}
