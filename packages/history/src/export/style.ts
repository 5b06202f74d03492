/** The exported page's style sheet. Its content security policy allows it by hash. */
export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --well: #f1f3f6; --line: #dde1e7;
  --ink: #1b2029; --quiet: #5b6575; --link: #1d5fd0; --good: #16713a; --bad: #bb2532; --wait: #8a5a00; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1218; --card: #171b23; --well: #202631; --line: #2d3441;
    --ink: #e4e8ef; --quiet: #9aa4b5; --link: #7fb0ff; --good: #5fd08a; --bad: #ff8790; --wait: #e8b750; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.55 system-ui, sans-serif; }
main { max-width: 62rem; margin: 0 auto; padding: 2.5rem 1.25rem 4rem; overflow-wrap: break-word; }
a { color: var(--link); }
p { margin: 0; }
h1 { margin: .2rem 0 .8rem; font-size: 1.8rem; line-height: 1.25; }
h2 { margin: 2rem 0 .6rem; font-size: 1.1rem; }
h3, dt, th, summary, .quiet { color: var(--quiet); font-size: .85rem; font-weight: 500; }
h3 { margin: .7rem 0 .2rem; }
code, pre { font: .85rem/1.5 ui-monospace, Menlo, Consolas, monospace; background: var(--well); border-radius: 6px; }
code { padding: .1em .35em; }
pre { margin: .4rem 0; padding: .75rem 1rem; white-space: pre-wrap; overflow-wrap: anywhere; }
pre code { padding: 0; }
dl, dd { margin: 0; }
table { border-collapse: collapse; }
th:not([align]) { text-align: left; }
th, td { padding: .45rem .7rem; vertical-align: top; }
td { border-top: 1px solid var(--line); }
summary { cursor: pointer; padding: .15rem 0; }
summary:hover { color: var(--link); }
.card, .totals div { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.card { margin: 0 0 .6rem; padding: 1rem 1.25rem; overflow-x: auto; }
.notices p { margin: .4rem 0; padding: .2rem .8rem; border-left: 3px solid var(--wait); }
.totals { display: flex; flex-wrap: wrap; gap: .6rem; margin-top: 1rem; }
.totals div { flex: 1 1 auto; padding: .65rem 1rem; }
.totals dd { font-size: 1.15rem; font-weight: 600; }
.badge { padding: .1rem .6rem; border-radius: 1rem; font-size: .8rem; font-weight: 600; vertical-align: middle;
  color: var(--tone, var(--quiet)); background: color-mix(in srgb, currentColor 13%, transparent); }
.badge.completed { --tone: var(--good); }
.badge.failed, .badge.interrupted, .badge.critical, .badge.high { --tone: var(--bad); }
.badge.waiting, .badge.paused, .badge.medium { --tone: var(--wait); }
.badge.running { --tone: var(--link); }
.lines { padding-left: 2.25rem; }
.roles { padding: .4rem .55rem; }
.roles table { width: 100%; min-width: 46rem; font-size: .9rem; }
.roles td:first-child { font-weight: 600; }
.roles :is(th, td):nth-child(n + 4) { text-align: right; font-variant-numeric: tabular-nums; }
.tree { margin: 0; padding: 0; list-style: none; }
.tree .tree { margin: .5rem 0 0 .4rem; padding-left: 1.2rem; border-left: 2px solid var(--line); }
.tree .tree > li { padding: .45rem 0; }
.attempts { margin: .15rem 0; padding-left: 1.3rem; font-size: .9rem; }
.attempts .failed { color: var(--bad); }
.plan { margin-bottom: .7rem; }
.plan div { display: grid; grid-template-columns: 7.5rem minmax(0, 1fr); align-items: baseline; padding: .15rem 0; }
details > .prose { margin: .3rem 0 .6rem; padding: .7rem 1rem; border: 1px solid var(--line); border-radius: 8px; }
.prose .plus { list-style-type: '+ '; }
.prose :is(p, ul, ol, table, blockquote) { margin: .6rem 0; }
.prose :is(h1, h2, h3, h4, h5, h6) { margin: 1.1rem 0 .4rem; color: inherit; font-size: 1rem; font-weight: 650; }
.prose h1 { font-size: 1.2rem; }
.prose blockquote { padding-left: 1rem; border-left: 3px solid var(--line); color: var(--quiet); }
.card .prose > :first-child { margin-top: 0; }
.card .prose > :last-child { margin-bottom: 0; }
`;
