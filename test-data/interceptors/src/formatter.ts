export class Formatter {
  format(response: string): string {
    return "formatter body " + response.trim();
  }
}
