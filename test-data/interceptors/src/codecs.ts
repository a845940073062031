export class Codec {
  encode(value: string): string {
    return "base body " + value;
  }
}

export class JsonCodec extends Codec {
  encode(value: string): string {
    return "json body " + value;
  }
}

export class XmlCodec extends Codec {
  encode(value: string): string {
    return "xml body " + value;
  }
}

export class YamlCodec extends Codec {
  encode(value: string): string {
    return "yaml body " + value;
  }
}
