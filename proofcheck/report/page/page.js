const filter = document.getElementById("_filter");
const boxes = [...filter.querySelectorAll("input")];
const filterKey = "proofcheck filter " + location.pathname;

// A row that a link has led to stays in sight until the filter is changed.
function applyFilter() {
  const shown = new Set(boxes.filter(box => box.checked).map(box => box.value));
  for (const row of document.querySelectorAll("#_steps .row")) {
    row.hidden = !shown.has(row.dataset.verdict) && !row.classList.contains("sought");
  }
  let heading = null;
  for (const block of document.querySelectorAll("#_steps > h3, #_steps > article")) {
    block.hidden = !block.querySelector(".row:not([hidden])");
    if (block.tagName === "H3") heading = block;
    else if (heading && !block.hidden) heading.hidden = false;
  }
}

function reveal(element) {
  for (let each = element; each; each = each.parentElement) {
    if (each.tagName === "DETAILS") each.open = true;
    if (each.matches(".row[hidden]")) {
      each.classList.add("sought");
      applyFilter();
    }
  }
}

// Each entry of the history remembers the link by which it was left, and how high in the window that stood.
const links = [...document.links];

function leave(link) {
  const stays = link.closest(".panel")?.sign ?? link;
  history.replaceState({ link: links.indexOf(stays), top: stays.getBoundingClientRect().top }, "");
}

function arrive(isNew) {
  const target = document.getElementById(location.hash.slice(1));
  const left = links[history.state?.link];
  if (target) reveal(target);
  if (left) {
    reveal(left);
    scrollBy(0, left.getBoundingClientRect().top - history.state.top);
  } else if (target && isNew) {
    target.scrollIntoView();
    history.replaceState({}, "");
  }
}

function togglePanel(sign) {
  const wasOpen = sign.getAttribute("aria-expanded") === "true";
  sign.panel?.remove();
  sign.setAttribute("aria-expanded", String(!wasOpen));
  if (wasOpen) return;
  const panel = document.getElementById((sign.dataset.to ?? sign.hash).slice(1)).cloneNode(true);
  panel.removeAttribute("id");
  panel.hidden = false;
  panel.classList.add("panel");
  for (const each of panel.querySelectorAll("details")) each.open = true;
  Object.assign(panel, { sign });
  Object.assign(sign, { panel });
  (sign.closest(".line") ?? sign.closest(".display, .inline")).after(panel);
}

addEventListener("click", event => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const sign = event.target.closest(".excerpt .sign");
  const link = event.target.closest("a[href^='#']");
  if (sign) {
    event.preventDefault();
    togglePanel(sign);
  } else if (link?.matches(".copy")) {
    history.replaceState({}, "", link.hash);
    event.preventDefault();
    const say = words => () => { link.textContent = words; };
    Promise.resolve().then(() => navigator.clipboard.writeText(link.href))
      .then(say("The link is copied"), say("The link is in the address bar"));
  } else if (link) {
    leave(link);
    if (link.hash === location.hash) {
      event.preventDefault();
      history.pushState(null, "");
      arrive(true);
    }
  }
});
addEventListener("keydown", event => {
  if (event.key === "Enter" && event.target.dataset.to) togglePanel(event.target);
});
// After the browser's own scrolling, which knows nothing of what was hidden or folded since.
addEventListener("popstate", () => setTimeout(() => arrive(history.state === null)));

filter.addEventListener("change", () => {
  for (const row of document.querySelectorAll(".sought")) row.classList.remove("sought");
  applyFilter();
  try {
    sessionStorage.setItem(filterKey, boxes.filter(box => !box.checked).map(box => box.value).join(" "));
  } catch { /* storage is switched off */ }
});

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details.finding:not([open]), #_summary details:not([open])")];
  for (const each of openedForPrint) each.open = true;
});
addEventListener("afterprint", () => openedForPrint.forEach(each => { each.open = false; }));

try {
  const hidden = (sessionStorage.getItem(filterKey) ?? "").split(" ");
  for (const box of boxes) box.checked = !hidden.includes(box.value);
} catch { /* storage is switched off */ }
filter.hidden = false;
applyFilter();
const isNew = history.state === null;
if (!isNew) history.replaceState({}, "");  // after a reload, the browser knows the place
arrive(isNew);
if (isNew) document.fonts.ready.then(() => document.getElementById(location.hash.slice(1))?.scrollIntoView());
