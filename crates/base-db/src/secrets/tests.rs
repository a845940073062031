use proptest::prelude::*;
use proptest::sample::select;

use super::*;

/// Each `«…»` is expected to be masked, and all else to stay.
#[track_caller]
fn check(genre: Genre, marked: &str) {
    let text = marked.replace(['«', '»'], "");
    let expected = Regex::new("«[^»]*»").unwrap().replace_all(marked, MASK);
    assert_eq!(masked(&text, genre, super::Mask::Word), expected);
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
{"client_secret": "«a\"b»", "id": "x", "db": "Server=db;Pwd=«x»;Port=1"}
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
password_min_length: 12
token_url: https://example.com:8080/token
max_tokens: 4096
sort_key: name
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

#[test]
fn messages_and_code_keep_all_but_keys_and_addresses() {
    check(Translation, "password: Your password\n");
    check(Code, "token = next(stream)\n");
    check(
        Prose,
        "-----BEGIN RSA PRIVATE KEY-----\n«MIIE+/=»\n«abc»\n-----END RSA PRIVATE KEY-----\n",
    );
}

proptest! {
    #[test]
    fn masking_keeps_every_line_in_its_place(
        pieces in prop::collection::vec(select(&[
            "password", "token", ":", "=", " ", "\n", "\"", "'", "\"\"\"", "|", "[", "- ", "é", "${",
            "}", "<", ">", "\\", "://", "@", ",", "-----BEGIN PRIVATE KEY-----",
        ][..]), 0..30),
        genre in select(ANY_FILE),
    ) {
        let text = pieces.concat();
        prop_assert_eq!(masked(&text, genre, super::Mask::Word).matches('\n').count(), text.matches('\n').count());
    }
}
