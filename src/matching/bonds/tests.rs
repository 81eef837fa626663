use serde_json::{Value, json};

use crate::matching::scene::Scene;
use crate::matching::stages::STAGES;

fn scene(olds: &[(&str, Value)], news: &[(&str, Value)]) -> Scene {
    let scene = olds.iter().fold(Scene::default(), |scene, (address, values)| scene.delete(address, values.clone()));
    news.iter().fold(scene, |scene, (address, values)| scene.create(address, values.clone()))
}

fn alike(olds: &[&str], news: &[&str]) -> Scene {
    let [olds, news] =
        [olds, news].map(|side| side.iter().map(|own| (*own, json!({"length": 24}))).collect::<Vec<_>>());
    scene(&olds, &news)
}

fn pairs(scene: &Scene) -> Vec<String> {
    scene.moves().iter().map(|line| line[..line.rfind(" [").unwrap()].replace('"', "")).collect()
}

fn notes(scene: &Scene) -> String {
    scene.solved(STAGES, None, |_, matching| matching.unused.iter().map(ToString::to_string).collect())
}

fn disk(size: u32, zone: &str) -> Value {
    json!({"size": size, "region": zone})
}

#[test]
fn values_that_vary_tell_instances_apart_when_all_differ_in_another() {
    let scene = scene(
        &[("acme_disk.a[0]", disk(10, "east")), ("acme_disk.a[1]", disk(20, "east"))],
        &[(r#"acme_disk.b["x"]"#, disk(20, "west")), (r#"acme_disk.b["y"]"#, disk(10, "west"))],
    );
    assert!(pairs(&scene).is_empty());
    let scene = scene.paired("acme_disk.a", "acme_disk.b");
    assert_eq!(pairs(&scene), ["acme_disk.a[0] → acme_disk.b[y]", "acme_disk.a[1] → acme_disk.b[x]"]);
    assert_eq!(notes(&scene), "");
}

#[test]
fn users_tell_passwords_apart_once_the_doubt_about_their_names_is_lifted() {
    let login = |scene: Scene, name: &str, index: u32| {
        let password = |address: String| json!({"password": format!("${{random_password.{address}.result}}")});
        scene.update(
            &format!("acme_login.{name}"),
            password(format!("db_v1[{index}]")),
            password(format!("db_v2[{}]", 7 - index)),
        )
    };
    let scene = alike(
        &["random_password.db_v1[0]", "random_password.db_v1[1]"],
        &["random_password.db_v2[6]", "random_password.db_v2[7]"],
    );
    let scene = login(login(scene, "one", 0), "two", 1);
    assert!(pairs(&scene).is_empty());
    assert_eq!(
        pairs(&scene.paired("random_password.db_v1", "random_password.db_v2")),
        ["random_password.db_v1[0] → random_password.db_v2[7]", "random_password.db_v1[1] → random_password.db_v2[6]"]
    );
}

#[test]
fn instances_that_nothing_tells_apart_are_named_and_one_more_pair_settles_them() {
    let scene = alike(&["random_id.a[0]", "random_id.a[1]"], &[r#"random_id.b["x"]"#, r#"random_id.b["y"]"#])
        .paired("random_id.a", "random_id.b");
    assert!(pairs(&scene).is_empty());
    assert_eq!(
        notes(&scene),
        "the pair random_id.a → random_id.b settles 0 of 2 objects. Nothing shows which of random_id.a[0] and \
         random_id.a[1] is which of random_id.b[\"x\"] and random_id.b[\"y\"]. Name the instances that you mean, \
         in the form --pair 'random_id.a[0]' 'random_id.b[\"x\"]'. --interactive asks about each"
    );
    let scene = scene.paired("random_id.a[0]", r#"random_id.b["y"]"#);
    assert_eq!(pairs(&scene), ["random_id.a[0] → random_id.b[y]", "random_id.a[1] → random_id.b[x]"]);
    assert_eq!(notes(&scene), "");
}

#[test]
fn an_index_does_not_hold_in_a_list_that_has_shifted() {
    for zone in ["east", "west"] {
        let olds = [10, 20, 30].map(|size| disk(size, "east"));
        let scene = scene(
            &["acme_disk.a[0]", "acme_disk.a[1]", "acme_disk.a[2]"].into_iter().zip(olds).collect::<Vec<_>>(),
            &[("acme_disk.b[0]", disk(10, zone)), ("acme_disk.b[1]", disk(30, zone))],
        )
        .paired("acme_disk.a", "acme_disk.b");
        assert_eq!(pairs(&scene), ["acme_disk.a[0] → acme_disk.b[0]", "acme_disk.a[2] → acme_disk.b[1]"]);
        assert!(notes(&scene).contains("2 of 3 objects. acme_disk.b has no instance left for acme_disk.a[1]."));
    }
}

#[test]
fn an_index_holds_where_nothing_shows_a_shift() {
    let scene = scene(
        &[("acme_disk.a[0]", disk(10, "east")), ("acme_disk.a[1]", disk(10, "east"))],
        &[("acme_disk.b[0]", disk(10, "west"))],
    );
    assert_eq!(pairs(&scene.paired("acme_disk.a", "acme_disk.b")), ["acme_disk.a[0] → acme_disk.b[0]"]);
}

#[test]
fn a_passwords_index_does_not_hold_in_a_list_of_another_length() {
    let news = ["random_password.b[0]", "random_password.b[1]", "random_password.b[2]"];
    let scene = alike(&["random_password.a[0]", "random_password.a[1]"], &news);
    let scene = scene.paired("random_password.a", "random_password.b");
    assert!(pairs(&scene).is_empty() && notes(&scene).contains("settles 0 of 2"));
}

#[test]
fn a_shared_key_holds_and_one_that_leaves_is_not_one_that_joins() {
    let [alice, bob] = [r#"random_password.a["alice"]"#, r#"random_password.a["bob"]"#];
    let [new_bob, dave] = [r#"random_password.b["bob"]"#, r#"random_password.b["dave"]"#];
    let scene = alike(&[alice, bob], &[new_bob, dave]).paired("random_password.a", "random_password.b");
    assert_eq!(pairs(&scene), ["random_password.a[bob] → random_password.b[bob]"]);
    assert!(notes(&scene).contains(&format!("1 of 2 objects. Nothing shows whether {alice} is {dave}")));

    // Nor once the block for the shared key is written, with or without another key.
    for news in [&[dave][..], &[]] {
        let written = alike(&[alice], news).keep(new_bob, json!({"length": 24})).moved_from(bob);
        let written = written.paired("random_password.a", "random_password.b");
        assert!(pairs(&written).is_empty());
        assert!(notes(&written).contains("1 of 2 objects"));
    }
}

#[test]
fn a_shared_key_holds_whatever_differs_but_yields_to_an_identity() {
    let role = |name: &str| json!({"name": name});
    let olds = [(r#"aws_iam_role.a["x"]"#, role("ci")), (r#"aws_iam_role.a["y"]"#, role("cd"))];
    let moves = |y: &str, z: &str| {
        let news = [(r#"aws_iam_role.b["y"]"#, role(y)), (r#"aws_iam_role.b["z"]"#, role(z))];
        pairs(&scene(&olds, &news).paired("aws_iam_role.a", "aws_iam_role.b"))
    };
    assert_eq!(moves("deploy", "audit"), ["aws_iam_role.a[y] → aws_iam_role.b[y]"]);
    assert_eq!(moves("ci", "cd"), ["aws_iam_role.a[x] → aws_iam_role.b[y]", "aws_iam_role.a[y] → aws_iam_role.b[z]"]);
}

#[test]
fn a_rival_outside_the_two_resources_gives_way() {
    let scene = scene(
        &[("acme_disk.a[0]", disk(10, "east")), ("acme_disk.a[1]", disk(20, "east"))],
        &[(r#"acme_disk.b["x"]"#, disk(10, "east")), (r#"acme_disk.b["y"]"#, disk(20, "east"))],
    )
    .create("acme_disk.c", disk(10, "east"))
    .create("acme_disk.d", disk(20, "east"));
    assert!(pairs(&scene).is_empty());
    assert_eq!(pairs(&scene.paired("acme_disk.a", "acme_disk.b")).len(), 2);
}

#[test]
fn module_instances_are_told_apart_by_what_they_hold() {
    let call = |scene: Scene, from: &str, to: &str, size: u32| {
        let scene = scene.delete(&format!("{from}.acme_disk.this"), disk(size, "east"));
        let scene = scene.create(&format!("{to}.acme_disk.this"), disk(size, "west"));
        scene.rename(&format!("{from}.random_id.this"), &format!("{to}.random_id.this"), json!({"byte_length": 4}))
    };
    let scene =
        call(call(Scene::default(), "module.a[0]", r#"module.b["y"]"#, 10), "module.a[1]", r#"module.b["x"]"#, 20);
    assert!(pairs(&scene).is_empty());
    let found = pairs(&scene.paired("module.a", "module.b"));
    assert_eq!(found.len(), 4, "{found:?}");
    assert!(found.iter().all(|pair| pair.contains("a[0]") == pair.contains("b[y]")), "{found:?}");
}

#[test]
fn one_module_instance_on_each_side_needs_no_key() {
    let scene = scene(
        &[("module.a.acme_disk.this", disk(10, "east")), ("module.a.acme_disk.spare", disk(5, "east"))],
        &[(r#"module.b["x"].acme_disk.this"#, disk(20, "west"))],
    )
    .paired("module.a", "module.b");
    assert_eq!(pairs(&scene), ["module.a.acme_disk.this → module.b[x].acme_disk.this"]);
    assert!(notes(&scene).contains("module.b has no instance left for module.a.acme_disk.spare"));
}

#[test]
fn keys_that_both_sides_have_yield_to_users_that_show_a_shift() {
    let shifts = [
        (["[0]", "[1]", "[2]"], ["[2]", "[0]", "[1]"]),
        ([r#"["k1"]"#, r#"["k2"]"#, r#"["k3"]"#], [r#"["k0"]"#, r#"["k1"]"#, r#"["k2"]"#]),
    ];
    for (olds, news) in shifts {
        let [olds, news] =
            [("a", olds), ("b", news)].map(|(name, keys)| keys.map(|key| format!("random_password.{name}{key}")));
        let password = |address: &str| json!({"password": format!("${{{address}.result}}")});
        let scene = ["zoe", "amy", "max"].into_iter().zip(olds.iter().zip(&news)).fold(
            Scene::default(),
            |scene, (user, (old, new))| {
                scene.rename(old, new, json!({"length": 24})).update(
                    &format!("acme_login.{user}"),
                    password(old),
                    password(new),
                )
            },
        );
        let right: Vec<String> =
            olds.iter().zip(&news).map(|(old, new)| format!("{old} → {new}").replace('"', "")).collect();
        let scene = scene.paired("random_password.a", "random_password.b");
        let found = pairs(&scene);
        assert!(found == right || found.is_empty() && notes(&scene).contains("settles 0 of 3"), "{found:?}");
    }
}

#[test]
fn keys_that_both_sides_have_yield_to_values_that_show_a_new_order() {
    let side = |name: &str, owners: [&str; 2]| {
        [0, 1].map(|index| {
            (format!("random_password.{name}[{index}]"), json!({"length": 24, "keepers": {"owner": owners[index]}}))
        })
    };
    let (olds, news) = (side("key_v1", ["sales", "audit"]), side("key_v2", ["audit", "sales"]));
    let [olds, news] = [&olds, &news].map(|own| own.each_ref().map(|(address, values)| (&**address, values.clone())));
    assert_eq!(
        pairs(&scene(&olds, &news).paired("random_password.key_v1", "random_password.key_v2")),
        [
            "random_password.key_v1[0] → random_password.key_v2[1]",
            "random_password.key_v1[1] → random_password.key_v2[0]"
        ]
    );
}
