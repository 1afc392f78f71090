/** The look of the report, which the playground builds on. */
export const styles = /* css */ `
:root {
  color-scheme: light dark;
  --page: #f6f6f2; --card: #fff; --line: #e3e4de; --faint: #cdd1cb; --text: #1b2420; --muted: #5f6a64;
  --series-1: #17785a; --series-2: #e08a1e; --series-3: #3b76d1; --series-4: #cf4a62; --series-5: #8a63c9; --series-6: #7d868c;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #111614; --card: #1a211e; --line: #2b3530; --faint: #45514b; --text: #e8ede9; --muted: #9aa8a0;
    --series-1: #4cc79c; --series-2: #f0a848; --series-3: #6ea3f2; --series-4: #ee7d90; --series-5: #b294e8; --series-6: #a3adb3;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0; background: var(--page); color: var(--text);
  font: 15px/1.45 Inter, system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif; overflow-wrap: anywhere;
}
main { max-width: 1280px; margin: 0 auto; padding: 0 clamp(12px, 3vw, 32px) 56px; }
h1, h2, h3, p, dl, dd, figure { margin: 0; }
h1 { font-size: clamp(24px, 5vw, 32px); line-height: 1.2; letter-spacing: -0.02em; }
h2 { margin: 32px 0 12px; font-size: 18px; letter-spacing: -0.01em; break-after: avoid; }
h3 { font-size: 15px; font-weight: 600; }
summary { cursor: pointer; color: var(--muted); font-size: 13px; }
.masthead { display: grid; gap: 4px; padding: 40px 0 24px; }
.masthead .note { font-size: 15px; }
.eyebrow { color: var(--series-1); font-size: 14px; font-weight: 600; }
.note { color: var(--muted); font-size: 13px; }
.cards { display: flex; flex-wrap: wrap; gap: 16px; }
.cards .card { flex: 1 1 max(320px, 30%); }
.card {
  display: flex; flex-direction: column; gap: 12px; min-width: 0; padding: 16px 18px;
  background: var(--card); border: 1px solid var(--line); border-radius: 12px; break-inside: avoid;
}
.placeholder { display: grid; flex: 1; place-items: center; min-height: 120px; color: var(--muted); font-size: 14px; text-align: center; }
.plot {
  display: block; width: 100%; max-width: 400px; height: auto; margin-inline: auto; overflow: visible;
  color: var(--muted); font-family: inherit; font-variant-numeric: tabular-nums;
}
.plot text { white-space: pre; }
.plot [aria-label$="grid"] { stroke: var(--line); stroke-opacity: 1; }
.legend { display: flex; flex-wrap: wrap; justify-content: center; gap: 2px 14px; margin: auto 0 0; padding: 0; color: var(--muted); font-size: 12px; }
.legend li { display: flex; align-items: center; gap: 6px; max-width: 100%; }
.legend span { max-width: 14em; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.legend i { flex: none; width: 9px; height: 9px; border-radius: 5px; print-color-adjust: exact; }
.legend .ramp { width: 48px; }
dt { flex: none; color: var(--muted); }
dl > div { display: flex; align-items: baseline; justify-content: space-between; gap: 20px; border-top: 1px solid var(--line); }
dd { text-align: right; font-variant-numeric: tabular-nums; }
.facts > div { padding: 8px 0; font-size: 14px; }
details .facts { margin-top: 8px; }
.scores { display: grid; flex: 1; }
.scores > div { align-items: center; max-height: 96px; padding: 8px 0; }
.scores dd { font-size: 30px; font-weight: 600; line-height: 1.3; letter-spacing: -0.02em; }
`;
