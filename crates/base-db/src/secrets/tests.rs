use proptest::prelude::*;
use proptest::sample::select;

use super::Notation::{Data, Example, Mixed, Schema, Script, Settings, Source, Words};
use super::*;

/// Each `«…»` is expected to be masked, and all else to stay.
#[track_caller]
fn check(notation: Notation, marked: &str) {
    let text = marked.replace(['«', '»'], "");
    let expected = Regex::new("«[^»]*»").unwrap().replace_all(marked, MASK);
    assert_eq!(masked(&text, super::secrets_in(&text, notation), super::Mask::Word), expected);
}

#[test]
fn values_of_secret_keys_are_masked() {
    check(
        Settings,
        r#"
db:
  password: «two words; and more»
  user: admin
  url: postgres://admin:«p@ss»@db/app
  slashed: postgres://app:«ZZ12/x+y»@db/app
  page: https://host:8080/users/a@b
  a_password: "«my_pass.word.ZZ2»"
  b_password: "«<%ZZ3»"
  c_password: "«${ZZ5»"
  d_password: "«# ZZ4»"
  e_password: "«!Secret ZZ7»"
  f_password: |
    «# ZZ9»
  apiKey: '«it''s»'
  fallback_secret: ${OTHER:-«hunter2»}
  private_key: |
    «first: line»

    «second»
  api_keys:
    - «one»
    - "«two»"
  port: 1
env:
  - PGPASSWORD=«123456»
  - name: AUTH_TOKEN
    value: «abc»
{"client_secret": "«a\"b»", "id": "x", "db": "Server=db;Pwd=«x(!)y»;Port=1"}
spring.datasource.password=«pa$$word»
secret = """
«long»
"""
requirepass «x»
<password>«x»</password> <add key="ApiToken" value="«x»"/>
<key>AccessToken</key>
<string>«x»</string>
"#,
    );
}

#[test]
fn what_only_points_at_a_secret_stays() {
    check(
        Settings,
        r#"
password: ${DB_PASSWORD}
token: ${{ secrets.DEPLOY_TOKEN }}
secret_key_base: <%= ENV["SECRET_KEY_BASE"] %>
password: "{{ vault.password }}"
password = var.password
password_min_length: 12
token_url: https://example.com:8080/token
max_tokens: 4096
sort_key: name
proxy_pass http://app;
from_secret: deploy
id-token: write
secret: '%kernel.secret%'
"require_password": true,
"jsonwebtoken": "^9.0.2",
"credentials": {
password:
  type: string
secret: ""
"#,
    );
}

#[test]
fn scripts_and_schemas_have_forms_of_their_own() {
    check(
        Script,
        "PGPASSWORD=«x» psql --password «y» -h db\nexport TOKEN=\"$CI_TOKEN\"\nENV APP_SECRET «z»\n\
         API_KEY ?= «k»\n  storePassword '«p»'\n",
    );
    check(Schema, "CREATE USER a PASSWORD '«x»';\n  password varchar(80),\nstring token = 1;\n");
}

/// The same, for a file that is not parsed and is known by its path.
#[track_caller]
fn check_file(path: &str, marked: &str) {
    check(Notation::of_file(path, Format::of(path), None, marked), marked);
}

/// Stands for the random part of a credential.
fn noise(length: usize) -> String {
    "aB3dE6gH9".chars().cycle().take(length).collect()
}

#[test]
fn a_value_may_stand_below_its_key() {
    check(Settings, "password: # production\n  «x»\napi_key: |2- # old\n  «a: b»\nport: 1\n");
    check(Settings, "- name: TOKEN\n  value: >\n    «x»\n- name: PORT\n  value: 1\n");
    check(Settings, "- value: «x»\n  name: TOKEN\n- value: 1\n  name: PORT\n");
    check(
        Settings,
        "password: «a»\n  «b»\n# token: «a b»\nargs:\n- --token\n- «x»\n- --port\n- 1\n",
    );
    check(Settings, "DbPassword:\n  Type: String\n  Default: «x»\n");
    check(Data, r#"[{"value": "«x»", "name": "TOKEN"}, {"name": "PORT", "value": "1"}]"#);
}

#[test]
fn headers_are_masked_however_they_are_set() {
    check(Settings, "Proxy-Authorization: Basic «x»\nAuthorization: Bearer ${TOKEN}\n");
    check(Settings, "proxy_set_header Authorization \"Bearer «x»\";\nCookie: id=«x»\n");
    check(Mixed, "curl -u me:«x» -H 'X-Api-Key: «x»' -H \"Authorization: token «x»\" /a?token=«x»");
    check(Script, "docker run -u 1:1 -p 80:80 a\nmysql -u root -p«x» db\n");
    check(Mixed, "Send a bearer token in the Authorization header.\n");
}

#[test]
fn all_data_of_a_kubernetes_secret_is_masked() {
    check(
        Settings,
        "data:\n  a: «eA==»\nstringData:\n  b: |\n    «c: d»\nkind: Secret\ntype: Opaque\n---\n\
         kind: ConfigMap\ndata:\n  a: b\n",
    );
    check(
        Settings,
        "kind: Secret\nstringData:\n  # note\n  x: «data.ZZ12»\n  y: |\n    «# ZZ10 hunter»\n  z: {{ .Values.z }}\n",
    );
    check(Settings, r#"{"kind": "Secret", "data": {"a": "«eA==»", "b": "«}»"}, "type": "Opaque"}"#);
}

#[test]
fn defaults_of_secret_variables_are_masked() {
    check(
        Settings,
        r#"
variable "db_password" {
  validation { condition = true }
  default = "«x»"
}
variable "api_token" {}
variable "region" { default = "north" }
variable "seed" {
  default   = "«x»"
  sensitive = true
}
"#,
    );
}

#[test]
fn xml_names_a_secret_before_or_after_it() {
    check(Settings, r#"<add value="«x»" key="ApiToken"/><add value="1" key="Port"/>"#);
    check(Settings, "<meta-data a:name=\"geo.API_KEY\"\n  a:value=\"«x»\"/>");
    check(Settings, r#"<add key="Smtp:Api Key" value="«x»"/>"#);
    check(Settings, "<name>db.password</name>\n<value>«x»</value>");
    check_file(
        "res/values/strings.xml",
        r#"<string name="api_key">«x1»</string><string name="password">Password</string>"#,
    );
}

#[test]
fn settings_in_templates_notebooks_and_backups_are_masked() {
    check_file("env.j2", "DB_PASSWORD=«a b»\nTOKEN={{ token }}\n");
    check_file("page.html", "<script>const apiKey = '«x»', token = read();</script>");
    check(Mixed, "See `hashes <passwords>`, and </b>. {{ a ? 'new-password' : 'old' }}\n");
    check_file("notes.txt", "password=«x»\nPassword: ask the owner\n");
    check_file(
        "a.ipynb",
        r#"["env[\"TOKEN\"] = \"«x»\"\n", "f(api_key=api_key)", "%env TOKEN=«x»\n"]"#,
    );
    check_file("wp-config.php~", "define( 'DB_PASSWORD', '«x»' );\ndefine('DB_NAME', 'a');");
    check_file("settings.py.bak", "SECRET_KEY = os.environ.get('SECRET_KEY', '«x»')\n");
    check_file("prod.exs.bak", "  password: \"«x»\",\n");
}

#[test]
fn a_vague_key_needs_a_random_value() {
    check(Settings, &format!("maps_key: «{0}»\npublic_key: {0}\nkey: build-v2\n", noise(20)));
}

#[test]
fn an_example_keeps_its_keys_and_comments() {
    check_file(
        ".env.example",
        "# The limit.\nMAX=«1»\n# OLD=«2»\n# password: «ZZ8hunter»\n# NOTE: a\nEMPTY=\nexport A=«\"b»\n«c=d\"»\n",
    );
}

#[test]
fn source_loses_only_what_is_unmistakable() {
    check(Words, "password: Your password\n");
    check(Source, "password = 'x'\nurl = 'db://a:b@c'\nsk-learn-is-a-library-for-machine-learning");
    for (prefix, length) in [("ghp_", 36), ("AKIA", 16), ("sk_live_", 24), ("xoxb-", 40)] {
        check(Source, &format!("a = '{prefix}«{}»' + '{prefix}'", noise(length)));
    }
    let [begin, end] = ["BEGIN", "END"].map(|it| format!("-----{it} RSA PRIVATE KEY-----"));
    check(Source, &format!("'{begin}\\n' +\n'«{}»\\n' +\n'«ab==»\\n{end}'", noise(64)));
    check(Mixed, &format!("{begin}\n«{}»\n«abc»\n{end}\n", noise(64)));
    check(Source, &format!("if line == '{begin}' and other:\n    return '{end}'"));
}

#[test]
fn copies_of_secret_files_are_secret() {
    let secret = ".env~ .ENV .env-production .env_local prod.env.bak2 #.env# .id_rsa.swp id_rsa.bak \
        id_ed25519_work a.p12.2024-01-01 .envrc.local .env.example.js a.key.example b/.AWS/c/d.py \
        .ssh.old/config .aws/.env.example env.production .envrc.private prod.env.alice prod.env.txt \
        prod.env.2024-01-01T10 prod.env_bkup id_rsa.alice server.key.txt bin/env.test";
    for path in secret.split(' ').chain(["prod.env copy 2", "Copy of credentials", ".npmrc (1)"]) {
        assert!(is_secret_file(path), "{path}");
    }
    let examples =
        ".env.example .env.local.sample .env-dist example.env env.template a.tfvars.example";
    for path in examples.split(' ') {
        assert!(!is_secret_file(path) && files::is_example(path), "{path}");
    }
    for path in ["s3.py.20240101", "run.py.bak.1", "run.bak", "run.2024-01-01T10", "a.py~"] {
        assert!(is_copy(path), "{path}");
    }
    for path in ["s3.py", "python3.11", "make-backup", "deploy.prod", "a.ps1"] {
        assert!(!is_copy(path), "{path}");
    }
    let others = "env.py app.env.ts a.key.vue a.env.go a.key.rs bin/env .environment id_rsa.pub credentials.go .aws-sam/a key.old";
    for path in others.split(' ') {
        assert!(!is_secret_file(path) && !files::is_example(path), "{path}");
    }
}

proptest! {
    #[test]
    fn masking_keeps_every_line_in_its_place(
        pieces in prop::collection::vec(select(&[
            "password", "token", ":", "=", " ", "\n", "\"", "'", "\"\"\"", "|", "[", "- ", "é", "${",
            "}", "<", ">", "\\", "://", "@", ",", "-----BEGIN PRIVATE KEY-----", "kind: Secret\n",
            "data:", "{", "#", "value", "name", "Bearer ", "\\\"", "sk-",
        ][..]), 0..30),
        notation in select(&[Source, Words, Mixed, Schema, Script, Data, Settings, Example][..]),
    ) {
        let text = pieces.concat();
        prop_assert_eq!(masked(&text, super::secrets_in(&text, notation), super::Mask::SameLength).len(), text.len());
        prop_assert_eq!(masked(&text, super::secrets_in(&text, notation), super::Mask::Word).matches('\n').count(), text.matches('\n').count());
    }
}
