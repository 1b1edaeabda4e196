// A clicker talks to the window on the projector, and only the coach's page has the key.
//
// The coach may have several tabs, and all of them hear the room. So the room asks at each press, the
// tabs offer themselves, and the room chooses the first. No tab has a role that closing it could lose.

import { BASE } from "./base-path.js";

/** A tab that wakes later than this must not act on an old press. */
const PATIENCE = 2000;

/** @param {string} contest */
const channelOf = (contest) => new BroadcastChannel(`${BASE}reveal of contest ${contest}`);

/** The room's end. @param {string} contest @returns {(step: string) => void} */
export function clickerSender(contest) {
  const channel = channelOf(contest);
  /** The steps of the presses that no tab has been chosen for. @type {Map<number, string>} */
  const waiting = new Map();
  channel.onmessage = ({ data: { offer, tab } }) => {
    const step = waiting.get(offer);
    if (waiting.delete(offer)) channel.postMessage({ chosen: tab, step });
  };
  return (step) => {
    const press = Math.random();
    waiting.set(press, step);
    setTimeout(() => waiting.delete(press), PATIENCE);
    channel.postMessage({ press });
  };
}

/** The coach's end. @param {string} contest @param {() => boolean} canAct @param {(step: string) => unknown} act */
export function hearClicker(contest, canAct, act) {
  const [channel, tab] = [channelOf(contest), Math.random()];
  channel.onmessage = ({ data: { press, chosen, step } }) => {
    if (press && canAct()) channel.postMessage({ offer: press, tab });
    if (chosen === tab) act(step);
  };
}
