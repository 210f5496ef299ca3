"""Speed, each figure beside a peer in the same run. Run these on an idle machine."""
