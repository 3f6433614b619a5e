//! The limit on attempts to sign in.

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::lock::Lock;

const WINDOW: Duration = Duration::from_secs(300);
const MOST_PER_PEER: usize = 5;
/// Also bounds the memory.
const MOST_OVERALL: usize = 50;

/// Oldest first.
#[derive(Default)]
pub struct Attempts(Mutex<VecDeque<(Instant, IpAddr)>>);

impl Attempts {
    /// Counts an attempt before it is judged, so that a burst cannot slip past. The error is how
    /// long to wait.
    pub fn begin(&self, peer: IpAddr, now: Instant) -> Result<(), Duration> {
        let (peer, age) = (network(peer), |at: Instant| now.saturating_duration_since(at));
        let mut all = self.0.locked();
        all.retain(|(at, _)| age(*at) < WINDOW);
        let of_peer = all.iter().rev().filter(|(_, from)| *from == peer).nth(MOST_PER_PEER - 1);
        if let Some((at, _)) = of_peer.or(all.iter().rev().nth(MOST_OVERALL - 1)) {
            return Err(WINDOW.saturating_sub(age(*at)));
        }
        all.push_back((now, peer));
        Ok(())
    }

    /// Takes back that one alone: behind a proxy, the others may be a stranger's.
    pub fn succeeded(&self, peer: IpAddr, began: Instant) {
        let mut all = self.0.locked();
        if let Some(index) = all.iter().position(|it| *it == (began, network(peer))) {
            all.remove(index);
        }
    }
}

/// One IPv6 host has a whole /64 to choose from.
fn network(peer: IpAddr) -> IpAddr {
    match peer.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_waits_until_its_oldest_attempt_has_aged_out() {
        let (attempts, start) = (Attempts::default(), Instant::now());
        let from = |peer: &str, seconds| {
            attempts.begin(peer.parse().unwrap(), start + Duration::from_secs(seconds))
        };
        (0..5).for_each(|host| from(&format!("2001:db8::{host}"), host).unwrap());
        assert_eq!(from("2001:db8::9", 100), Err(Duration::from_secs(200)));
        assert_eq!(from("2001:db8:1::9", 100), Ok(()));
        assert_eq!(from("2001:db8::9", 300), Ok(()));
    }

    #[test]
    fn many_peers_share_one_limit() {
        let (attempts, now) = (Attempts::default(), Instant::now());
        let admitted = (0..200).filter(|n| attempts.begin([192, 0, 2, *n].into(), now).is_ok());
        assert_eq!(admitted.count(), MOST_OVERALL);
    }
}
