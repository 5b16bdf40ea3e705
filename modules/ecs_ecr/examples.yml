- name: A repository that another account may pull from, and that keeps 50 images
  longshore.containers.ecs_ecr:
    name: shop/web
    image_tag_mutability: immutable
    scan_on_push: true
    policy:
      Version: "2012-10-17"
      Statement:
        - Effect: Allow
          Principal: {AWS: "210987654321"}
          Action: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
    lifecycle_policy:
      rules:
        - rulePriority: 1
          selection: {tagStatus: any, countType: imageCountMoreThan, countNumber: 50}
          action: {type: expire}
  register: registry

- name: Delete it, images and all
  longshore.containers.ecs_ecr:
    name: shop/web
    state: absent
    force_absent: true
