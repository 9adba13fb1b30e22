// Connect the other scripts to the page.
addEventListener("beforeprint", unfoldForPrint);
addEventListener("afterprint", foldAfterPrint);
addEventListener("pointermove", showTooltip);
addEventListener("pointerdown", showTooltip);
addEventListener("scroll", hideTooltip, { passive: true });
addEventListener("hashchange", () => openTarget(location.hash));
addEventListener("popstate", followAddress);
addEventListener("pageshow", followAddress);
for (const link of all("a[href^='#']")) link.addEventListener("click", () => openTarget(link.hash));
for (const button of all(".more")) {
  button.addEventListener("click", () => {
    button.dataset.isPressed = "true";
    abridge(button);
  });
}
for (const button of all("[data-sorts]")) button.addEventListener("click", sortPlaces);
byId("search")?.addEventListener("input", listPlaces);
byId("further")?.addEventListener("click", showMorePlaces);
for (const select of switches) select.addEventListener("change", choose);
for (const element of all(".switches, #finder")) element.hidden = false;
followAddress();
openTarget(location.hash);
