"""The report's look, on a screen and on paper."""

STYLE = """
body { max-width: 1040px; margin: 2.5em auto; padding: 0 20px }
h1 { font-size: 2em; margin: 0 }
h2 { font-size: 1.4em; margin: 2em 0 .5em }
h3 { font-size: 1.05em; margin: 1.6em 0 .4em }
p { break-inside: avoid } h2 + p, h3 + p { break-after: avoid }
.lead { color: #555; font-size: 1.1em; margin: .3em 0 }
.facts { display: flex; flex-wrap: wrap; gap: .5em 3em; padding: 0; margin: 1.4em 0;
  list-style: none; color: #555 }
.facts b { display: block; font-size: 1.6em; line-height: 1.2; color: #222 }
.warning { background: #fff4d6; border-left: 4px solid #e69f00; padding: .6em 1em }
nav { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap;
  gap: 0 1.8em; padding: .6em 0; background: #fff; border-bottom: 1px solid #ccc }
nav a { text-decoration: none }
section { scroll-margin-top: 3.5em; overflow-x: auto }
figure { margin: 1em 0 } figure img { display: block; width: 100% }
figcaption, .note { color: #555; font-size: .88em }
.beside { display: flex; gap: 0 2em; align-items: center; break-inside: avoid }
.beside > * { flex: 1; min-width: 0; max-width: 640px }
.beside:has(.list) > figure { flex: 1.5 }
.list p { margin: .7em 0 }
.meter { display: inline-block; white-space: nowrap; width: 7.5em }
.meter i { display: inline-block; height: .7em; margin-left: .5em; background: #db5a63 }
#pairs .meter i { background: #4a9be0 }
#sites td:last-child { font-size: .9em; color: #555 }
summary { cursor: pointer; color: #1f5fc9; margin: .8em 0 }
code { font-size: .9em; overflow-wrap: anywhere }
.tree td { padding: 0 .6em; line-height: 1.7 }
.tree td:first-child { height: 1px }
.tree tr:has(b) { background: #fdf3dd }
.branch { display: flex; align-items: center; height: 100% }
.branch i { flex: none; align-self: stretch; width: 1.1em; margin: 0 .15em -1px .3em;
  --line: linear-gradient(#888, #888) no-repeat }
.through { background: var(--line) 0 0 / 1px 100% }
.fork { background: var(--line) 0 0 / 1px 100%, var(--line) 0 50% / 100% 1px }
.last { background: var(--line) 0 0 / 1px 50%, var(--line) 0 50% / 100% 1px }
.level { break-inside: avoid }
@media screen and (max-width: 720px) { .beside { display: block } }
@page { margin: 15mm }
@media print {
  body { font-size: 9.5pt; margin: 0; padding: 0 }
  section { overflow: visible }
  nav, details:not([open]) { display: none }
  .contrast { zoom: .8 }
}
"""
