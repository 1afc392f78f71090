declare module "samples/*?raw" {
  const text: string;
  export default text;
}
