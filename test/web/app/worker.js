import { trained } from "./jobs.js";

onmessage = async ({ data }) => postMessage(await trained(data));
