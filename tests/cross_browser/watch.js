// Runs ahead of all our browser code, and notes each script error where a reload cannot lose it.
// WebKit's driver has no log of the console to read instead.
{
  const note = (fault) => {
    sessionStorage.faults = `${sessionStorage.faults ?? ""}${fault} ${fault?.stack ?? ""}\n`;
  };
  addEventListener("error", ({ error, message }) => note(error ?? message));
  addEventListener("unhandledrejection", ({ reason }) => note(reason));
}
