//! From what a provider or a gateway says of someone to their rights here.

use crate::config::{Rights, Rule};
use crate::service::Service;
use crate::text;

const LONGEST_NAME: usize = 255;

#[derive(Default)]
pub struct Person<'a> {
    pub user: Option<&'a str>,
    pub groups: Vec<&'a str>,
    /// Verified, and in lower case.
    pub address: Option<String>,
    pub token_scopes: Vec<&'a str>,
}

impl Person<'_> {
    /// The highest scope that a rule gives, on the services for which it is given. A caller has one
    /// scope, so adding the services of a lower rule would raise what that rule allows on them.
    pub fn rights(&self, rules: &[Rule]) -> Rights {
        let given = || rules.iter().filter(|rule| self.matches(rule)).map(|rule| &rule.rights);
        let scope = given().filter_map(|rights| rights.scope).max();
        let highest = given().filter(|rights| rights.scope == scope);
        let lists: Option<Vec<_>> = highest.map(|rights| rights.services.as_deref()).collect();
        let services = lists.map(|lists| {
            let is_listed = |service: &Service| lists.iter().any(|list| list.contains(service));
            Service::ALL.into_iter().filter(is_listed).collect()
        });
        Rights { scope, services, may_approve: given().any(|rights| rights.may_approve) }
    }

    fn matches(&self, rule: &Rule) -> bool {
        let meets = |wanted: &[String], held: &[&str]| {
            wanted.is_empty() || wanted.iter().any(|entry| held.contains(&entry.as_str()))
        };
        meets(&rule.users, self.user.as_slice())
            && meets(&rule.groups, &self.groups)
            && meets(&rule.addresses, self.address.as_deref().as_slice())
            && meets(&rule.token_scopes, &self.token_scopes)
    }
}

/// Whether it can stand in a caller's name as it is. Tidying one up could make two people one.
pub fn is_fit_name(name: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.len()) && !name.contains(text::is_hidden)
}
