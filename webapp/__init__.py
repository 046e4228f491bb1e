"""Studies, participants, storage, jobs, pages, the JSON API and the `dotlab` command."""
