// Runs ahead of all our browser code, and notes each script error where a reload cannot lose it.
// WebKit's driver has no log of the console to read instead.
{
  let leaving = false; // which fails whatever is still being fetched
  const note = (fault) => {
    if (leaving) return;
    sessionStorage.faults = `${sessionStorage.faults ?? ""}${fault} ${fault?.stack ?? ""}\n`;
  };
  addEventListener("beforeunload", () => {
    leaving = true;
  });
  // An event with no error is a notice, such as that a resize will be reported one frame later.
  addEventListener("error", ({ error }) => error && note(error));
  addEventListener("unhandledrejection", ({ reason }) => note(reason));
}
