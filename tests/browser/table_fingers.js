// Finds what a player would touch next, by what is really on the screen.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const nameOf = (one) => one.dataset.thing ?? one.dataset.choice ?? one.className;
  const SHARES = [0.5, 0.3, 0.7, 0.15, 0.85];

  /** A piece and its field stand in for each other. */
  function reaches(hit, one) {
    const [piece, field] = [hit?.closest(".t-piece"), one.dataset.thing];
    return one.contains(hit) || (field && piece?.dataset.field === field);
  }

  function pointOn(one) {
    const { x, y, width, height } = one.getBoundingClientRect();
    for (const down of SHARES)
      for (const across of SHARES) {
        const point = [Math.round(x + across * width), Math.round(y + down * height)];
        if (reaches(document.elementFromPoint(...point), one)) return point;
      }
    return null;
  }

  function outOfView() {
    const lastMove = all('.t-story p[data-last="true"]').slice(0, 1);
    const marked = all("[data-marked]").filter((one, at) => at < 20 || !one.matches(".t-spot"));
    const wanted = [...marked, ...all(".t-hand .t-item, .t-buttons button"), ...lastMove];
    return wanted.filter((one) => !pointOn(one)).map((one) => nameOf(one) || one.textContent);
  }

  let clicks = 0;
  let curtain = null;
  let look = () => {};
  const count = () => {
    clicks++;
    look();
  };
  addEventListener("click", () => setTimeout(count), true);
  new MutationObserver(() => look()).observe(document.body, { attributes: true, subtree: true });

  function until(holds) {
    return new Promise((resolve, reject) => {
      const patience = setTimeout(() => reject(new Error(document.body.innerText)), 90_000);
      look = () => holds() && resolve(clearTimeout(patience));
      look();
    });
  }

  const READY = '[data-busy="false"] :is(.t-ask:not([data-state="waiting"]), .unveil)';

  /** Waits for the answer to so many touches. `luck` is between 0 and 1. */
  window.nextTouch = async ([touches, luck]) => {
    await until(() => clicks >= touches && document.querySelector(READY) && !curtain?.isConnected);
    // The narration finds its place just before the next frame is shown.
    for (const _ of [1, 2]) if (outOfView().length) await new Promise(requestAnimationFrame);
    const text = (selector) => document.querySelector(selector)?.textContent;
    const found = {
      at: document.querySelector(".live").dataset.at,
      question: text(".t-question .t-name"),
      refusal: text(".t-refusal"),
      result: text(".t-result h2"),
      winners: all('.t-seat[data-won="true"]').map((one) => Number(one.dataset.seat)),
      hidden: outOfView(),
    };
    const choices = '[data-marked], .t-choice:enabled, .t-number-choice [type="submit"], .unveil';
    const among = all(found.refusal ? ".t-go-back" : choices);
    const chosen = among[Math.floor(luck * among.length)];
    curtain = chosen?.matches(".unveil") ? chosen : null;
    return { ...found, thing: chosen && nameOf(chosen), point: chosen && pointOn(chosen) };
  };
})();
