// Unfold what a link leads to, and what is printed.
function openTarget(hash) {
  const target = byId(hash.slice(1));
  if (!target) return;
  for (let details = target.closest("details"); details; details = details.parentElement.closest("details")) {
    details.open = true;
  }
}

// The long lists of replies would fill hundreds of sheets, so those are printed only if the reader has opened them.
let unfolded = [];
function unfoldForPrint() {
  unfolded.push(...all("details:not([open], .pairs)"));
  for (const details of unfolded) details.open = true;
}

function foldAfterPrint() {
  for (const details of unfolded) details.open = false;
  unfolded = [];
}
