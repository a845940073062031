//! Wires are the same in both directions, however short their keys and however wide the project.

use hir_lite::wiring;
use languages::fixture::Fixture;

fn project(files: &str) -> Fixture {
    let project = Fixture::new(files);
    codegraph_frameworks::install(&project.db);
    project
}

/// Every wire, after checking that its target finds it too.
fn wires(files: &str) -> Vec<String> {
    let db = &project(files).db;
    let wiring = wiring::of(db).unwrap();
    let mut lines = Vec::new();
    for &file in text_search::all_files(db) {
        for wire in wiring.wires(db, file) {
            let hir_lite::Edge { from, to, .. } = wire.edge;
            assert!(wiring.files_reaching(db, to).contains(&file), "{}", wire.how);
            assert!(wiring::edges_to(db, file, to).any(|edge| edge == wire.edge));
            assert!(wiring.wires_from(db, from).contains(wire));
            let [from, to] = [from, to].map(|def| def.item(db).qualified_name());
            lines.push(format!("{from} -> {to}: {}", wire.how));
        }
    }
    lines
}

fn repeated(count: usize, text: &str) -> String {
    (0..count).map(|number| text.replace('#', &number.to_string())).collect()
}

#[test]
fn a_request_is_found_by_a_stop_word_and_through_a_constant() {
    let files = "//- server.py\nfrom flask import Flask\napp = Flask('a')\n@app.get('/users/me')\ndef me(): pass\n\
        //- direct.py\ndef direct(http): http.get('/users/me')\n\
        //- names.py\nWHO = 'me'\n\
        //- relayed.py\nfrom names import WHO\ndef relayed(http): http.get('/users/' + WHO)\n";
    let expected = ["direct -> me: http GET /users/me", "relayed -> me: http GET /users/me"];
    assert_eq!(wires(files), expected);
}

#[test]
fn a_message_is_not_its_namesake() {
    let feature = "//- F#.cs\nusing MediatR;\nclass F# {\n public class Command {}\n \
        class Handler : IRequestHandler<Command> { void Handle(Command it) {} }\n}\n";
    let api =
        "//- Api.cs\nclass Api { void Post(IMediator bus) { bus.Send(new F1.Command()); } }\n";
    let files = repeated(3, feature) + api;
    assert_eq!(wires(&files), ["Api.Post -> Handler.Handle: event Command"]);
    let db = &project(&files).db;
    let post = hir_lite::definitions(db, hir_lite::Name::new("Post"))[0];
    assert_eq!(wiring::of(db).unwrap().wires_from(db, post)[0].edge.to.file.path(db), "F1.cs");
}

#[test]
fn an_event_has_all_its_listeners() {
    let listener = "//- l#.js\nfunction heard#() {}\nbus.on('order.paid', heard#)\n";
    let sender = "//- pay.js\nimport { EventEmitter } from 'events'\nfunction pay() { bus.emit('order.paid') }\n";
    assert_eq!(wires(&(repeated(70, listener) + sender)).len(), 70);
}

#[test]
fn a_link_does_not_run_its_target_and_a_request_does() {
    let files = "//- urls.py\nfrom django.urls import path, reverse\ndef cart(request): pass\n\
        urlpatterns = [path('cart/', cart, name='cart')]\n\
        def link(): return reverse('cart')\ndef request(http): http.get(reverse('cart'))\n";
    assert_eq!(wires(files), ["link -> cart: link ANY /cart/", "request -> cart: http ANY /cart/"]);
}

#[test]
fn a_path_helper_links_and_a_form_requests() {
    let files = "//- config/routes.rb\nRails.application.routes.draw { resources :carts, only: :show }\n\
        //- app/controllers/carts_controller.rb\nclass CartsController\n  def show; end\nend\n\
        //- app/sweep.rb\ndef sweep = cart_path(1)\n\
        //- app/views/list.erb\n<%= link_to cart_path(1) %>\n<%= form_with url: cart_path(1) %>\n";
    let wires = wires(files);
    let how: Vec<_> =
        wires.iter().filter_map(|it| it.split("CartsController.show: ").nth(1)).collect();
    assert_eq!(how, ["link GET /carts/:id", "link GET /carts/:id", "http GET /carts/:id"]);
}

#[test]
fn a_framework_is_found_among_many_files_with_its_words() {
    let handler = "//- api/h#.go\npackage api\nimport \"net/http\"\n// HandleFunc\nfunc H#(r *http.Request) {}\n";
    let main = "//- main.go\npackage main\nimport \"net/http\"\nfunc list() {}\nfunc main() { http.HandleFunc(\"/orders\", list) }\n";
    assert_eq!(wiring::routes(&project(&(repeated(40, handler) + main)).db).len(), 1);
}

#[test]
fn mounts_beyond_the_limit_leave_an_incomplete_route() {
    let start = "//- app.js\nimport express from 'express'\nconst app = express()\nconst shop = express.Router()\n\
        function list() {}\nshop.get('/items', list)\n";
    for (mounts, incomplete) in [(40, 0), (300, 1)] {
        let db = &project(&(start.to_owned() + &repeated(mounts, "app.use('/t#', shop)\n"))).db;
        let routes = wiring::routes(db);
        assert!(routes.len() >= 40);
        assert_eq!(routes.iter().filter(|route| !route.is_complete()).count(), incomplete);
    }
}

#[test]
fn a_controller_that_imports_the_types_of_a_router_has_only_its_own_routes() {
    let file = "//- a.ts\nimport { Controller, Get } from '@nestjs/common'\nimport { Response } from 'express'\n\
        @Controller('api')\nclass Health { @Get('/up') up(response: Response) {} }\n";
    let db = &project(file).db;
    let titles: Vec<_> = wiring::routes(db).iter().map(|route| route.title()).collect();
    assert_eq!(titles, ["GET /api/up"]);
}

#[test]
fn a_request_is_found_through_a_constant_that_takes_a_member() {
    let files = "//- server.js\nconst app = require('express')();\nfunction list() {}\napp.get('/widgets', list);\n\
        //- paths.js\nexport const Paths = { widgets: '/widgets' };\n\
        //- urls.js\nimport { Paths } from './paths';\nexport const ALL = Paths.widgets;\n\
        //- client.js\nimport { ALL } from './urls';\nfunction load() { axios.get(ALL); axios.get('/other'); }\n";
    assert_eq!(wires(files), ["load -> list: http GET /widgets"]);
}
