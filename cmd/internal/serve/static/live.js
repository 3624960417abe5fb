// Hears from the server when files change.

/**
 * Calls refresh whenever the files differ from those that the page was drawn from.
 * A hidden tab lets go of its connection, since a browser allows a site only six.
 * @param {() => void} refresh
 */
export function follow(refresh) {
  /** @type {EventSource | undefined} */
  let events;
  const connect = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/events");
    events.onmessage = ({ data }) => {
      showOffline(false);
      if (data !== document.body.dataset.version) refresh();
    };
    events.onerror = () => setTimeout(() => showOffline(!document.hidden && events?.readyState !== EventSource.OPEN), 1000);
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}

/** @param {boolean} offline */
export function showOffline(offline) {
  document.getElementById("offline")?.toggleAttribute("hidden", !offline);
}
